#include <blosc.h>
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <fstream>

#include "core/data/VisitScalar.h"
#include "core/io/LeftOut.h"
#include "core/io/zarr/Zarr.h"
#include "core/io/zarr/ZarrArray.h"

namespace texelscope {
namespace {

void writeZarrFile(const std::filesystem::path& path, std::string_view content) {
    std::error_code ignored;
    create_directories(path.parent_path(), ignored);
    std::ofstream file(path, std::ios::binary);
    file << content;
    file.close();
    if (!file) throw BadData("it cannot be written. Check the folder, its permissions and its free space.");
}

void writeJson(const std::filesystem::path& path, const nlohmann::json& value) {
    writeZarrFile(path, value.dump(2, ' ', true, nlohmann::json::error_handler_t::replace));
}

/// Each texel is the mean of a block of a finer level. What does not fill a block is left out.
class BinnedSource final : public Source {
public:
    BinnedSource(Dataset finer, const Index3& block) : m_finer(std::move(finer)), m_block(block) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        const ImageShape& shape = m_finer.layout.image;
        const Region wide{scaled(region.begin), scaled(region.end)};
        const HostBuffer texels(wide.texels() * shape.texelBytes());
        m_finer.source->read(subresource, wide, texels.bytes());
        const Index3 size = region.size();
        visitScalar(shape.type, [&]<class T>() {
            tbb::parallel_for(std::int64_t{0}, size.y * size.z, [&](std::int64_t row) {
                std::vector<double> sums(size.x * shape.channels);
                for (std::int64_t part = 0; part < m_block.product(); ++part) {
                    const Index3 within{part % m_block.x, part / m_block.x % m_block.y,
                                        part / m_block.x / m_block.y};
                    const std::int64_t first =
                        wide.offsetOf(wide.begin + scaled({0, row % size.y, row / size.y}) + within);
                    for (std::int64_t x = 0; x < size.x; ++x)
                        for (std::int64_t channel = 0; channel < shape.channels; ++channel)
                            sums[(x * shape.channels) + channel] += static_cast<double>(loadScalar<T>(
                                texels.data(), ((first + (x * m_block.x)) * shape.channels) + channel));
                }
                for (std::int64_t index = row * std::ssize(sums); const double sum : sums)
                    storeScalar<T>(out.data(), index++, meanAs<T>(sum));
            });
        });
    }

private:
    Index3 scaled(const Index3& texel) const {
        return {texel.x * m_block.x, texel.y * m_block.y, texel.z * m_block.z};
    }

    template <class T>
    Arithmetic<T> meanAs(double sum) const {
        const double mean = sum / static_cast<double>(m_block.product());
        if constexpr (std::is_integral_v<T>)
            return std::rint(mean) >= static_cast<double>(std::numeric_limits<T>::max())
                       ? std::numeric_limits<T>::max()
                       : static_cast<T>(std::rint(mean));
        else
            return static_cast<Arithmetic<T>>(mean);
    }

    Dataset m_finer;
    Index3 m_block;
};

/// One channel of a chunk, out of a slab that holds it, and packed.
std::string packedChunk(const ImageShape& shape, Bytes slabTexels, const Region& slab, const Region& chunk,
                        std::int64_t channel) {
    const std::size_t scalar = bytesOf(shape.type);
    std::vector<std::byte> plain(chunk.texels() * scalar);
    const Region present = chunk.intersected(slab);
    const std::int64_t run = shape.channels == 1 ? present.size().x : 1;
    for (Index3 at = present.begin; at.z < present.end.z; ++at.z)
        for (at.y = present.begin.y; at.y < present.end.y; ++at.y)
            for (at.x = present.begin.x; at.x < present.end.x; at.x += run)
                std::memcpy(&plain[chunk.offsetOf(at) * scalar],
                            &slabTexels[((slab.offsetOf(at) * shape.channels) + channel) * scalar],
                            run * scalar);
    std::string packed(plain.size() + BLOSC_MAX_OVERHEAD, '\0');
    const int size = blosc_compress_ctx(5, BLOSC_SHUFFLE, scalar, plain.size(), plain.data(), packed.data(),
                                        packed.size(), "lz4", 0, 1);
    if (size <= 0) throw BadData("Blosc cannot compress it.");
    packed.resize(size);
    return packed;
}

/// Returns the level as it was written.
Dataset writeZarrLevel(const Dataset& level, const std::filesystem::path& folder, const Task& task) {
    const ImageShape& shape = level.layout.image;
    const Index3 chunk =
        shape.region()
            .intersected(Region::whole(shape.size.z > 1 ? Index3{128, 128, 64} : Index3{1024, 1024, 1}))
            .size();
    const ScalarTraits& traits = traitsOf(shape.type);
    const nlohmann::json description{
        {"zarr_format", 2},
        {"shape", {level.layout.frames, shape.channels, shape.size.z, shape.size.y, shape.size.x}},
        {"chunks", {1, 1, chunk.z, chunk.y, chunk.x}},
        {"dtype",
         fmt::format("{}{}{}", traits.bytes == 1 ? '|' : '<', static_cast<char>(traits.kind), traits.bytes)},
        {"compressor", {{"id", "blosc"}, {"cname", "lz4"}, {"clevel", 5}, {"shuffle", 1}, {"blocksize", 0}}},
        {"fill_value", 0},
        {"filters", nullptr},
        {"order", "C"},
        {"dimension_separator", "/"}};
    writeJson(folder / ".zarray", description);

    std::vector<std::pair<std::int64_t, Region>> slabs;
    for (std::int64_t frame = 0; frame < level.layout.frames; ++frame)
        for (const Region& planes : splitAlong(shape.region(), 2, chunk.z))
            for (const Region& rows : splitAlong(planes, 1, chunk.y)) slabs.emplace_back(frame, rows);
    const HostBuffer buffer(slabs.front().second.texels() * shape.texelBytes());
    task.forEach(slabs, [&](const auto& entry) {
        const Region& slab = entry.second;
        const WritableBytes texels = buffer.bytes().first(slab.texels() * shape.texelBytes());
        level.source->read({entry.first}, slab, texels);
        tbb::parallel_for(
            std::int64_t{0}, divideRoundingUp(shape.size.x, chunk.x) * shape.channels,
            [&](std::int64_t index) {
                const std::int64_t channel = index % shape.channels;
                const Index3 corner = slab.begin + Index3{index / shape.channels * chunk.x, 0, 0};
                writeZarrFile(folder / fmt::format("{}/{}/{}/{}/{}", entry.first, channel, corner.z / chunk.z,
                                                   corner.y / chunk.y, corner.x / chunk.x),
                              packedChunk(shape, texels, slab, {corner, corner + chunk}, channel));
            });
    });
    return zarrArray(folder, description).dataset("tczyx");
}

/// An axis is halved unless its texels are the coarser ones already.
Index3 nextBlock(const Index3& size, const Real3& spacing) {
    double finest = HUGE_VAL;
    for (int axis = 0; axis < 3; ++axis)
        if (size[axis] > 1) finest = std::min(finest, spacing[axis]);
    Index3 block;
    for (int axis = 0; axis < 3; ++axis) block[axis] = size[axis] > 1 && spacing[axis] < 2 * finest ? 2 : 1;
    return block;
}

nlohmann::json omeroOf(const Dataset& dataset) {
    nlohmann::json channels = nlohmann::json::array();
    for (std::size_t channel = 0; const std::string& name : dataset.channelNames) {
        const Stain stain = channel < dataset.stains.size() ? dataset.stains[channel] : Stain();
        channels.push_back(
            {{"label", name},
             {"color", fmt::format("{:06X}", stain.colour.value_or(usualStainColour(dataset, channel++)))},
             {"active", true}});
        if (const auto window = stain.window ? stain.window : dataset.window)
            channels.back()["window"] = {
                {"start", window->low}, {"end", window->high}, {"min", window->low}, {"max", window->high}};
    }
    return {{"channels", channels}};
}

}  // namespace

Warnings writeOmeZarr(const Dataset& dataset, const std::filesystem::path& folder, const Task& task) {
    constexpr std::int64_t smallEnough = 64;
    nlohmann::json levels = nlohmann::json::array();
    Real3 spacing = dataset.geometry.spacing;
    Real3 origin = dataset.geometry.origin;
    for (Dataset level = dataset;;) {
        const std::string name = std::to_string(levels.size());
        const Dataset written = writeZarrLevel(level, folder / name, task);
        levels.push_back(
            {{"path", name},
             {"coordinateTransformations",
              {{{"type", "scale"},
                {"scale", {timeStepOf(dataset).value_or(1), 1, spacing.z, spacing.y, spacing.x}}},
               {{"type", "translation"},
                {"translation",
                 {dataset.frameTimes.empty() ? 0 : dataset.frameTimes.front(), 0, origin.z, origin.y,
                  origin.x}}}}}});
        Index3& size = level.layout.image.size;
        if (std::max({size.x, size.y, size.z}) <= smallEnough) break;
        const Index3 block = nextBlock(size, spacing);
        for (int axis = 0; axis < 3; ++axis) {
            size[axis] /= block[axis];
            origin[axis] += spacing[axis] * static_cast<double>(block[axis] - 1) / 2;
            spacing[axis] *= static_cast<double>(block[axis]);
        }
        level.source = std::make_shared<BinnedSource>(written, block);
    }

    const std::optional<LengthUnit> unit = lengthUnit(dataset.geometry.unit);
    const auto* const time =
        std::ranges::find(timeUnitNames, dataset.timeUnit, [](const auto& pair) { return pair.first; });
    nlohmann::json axes{{{"name", "t"}, {"type", "time"}}, {{"name", "c"}, {"type", "channel"}}};
    if (time != timeUnitNames.end()) axes[0]["unit"] = time->second;
    for (const char* name : {"z", "y", "x"}) {
        axes.push_back({{"name", name}, {"type", "space"}});
        if (unit) axes.back()["unit"] = unit->name;
    }
    writeJson(folder / ".zgroup", {{"zarr_format", 2}});
    writeJson(folder / ".zattrs", {{"multiscales", nlohmann::json::array({{{"version", "0.4"},
                                                                           {"name", dataset.name},
                                                                           {"type", "local_mean"},
                                                                           {"axes", axes},
                                                                           {"datasets", levels}}})},
                                   {"omero", omeroOf(dataset)}});
    return leftOut(dataset, "OME-Zarr",
                   {.origin = true,
                    .unit = unit.has_value(),
                    .timeUnit = time != timeUnitNames.end(),
                    .channelNames = true});
}

}  // namespace texelscope
