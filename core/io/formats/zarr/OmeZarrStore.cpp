#include "core/io/formats/zarr/OmeZarrStore.h"

#include <blosc.h>
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <fstream>

#include "core/data/geometry/Units.h"
#include "core/data/sources/Pieces.h"
#include "core/io/LossWarnings.h"
#include "core/io/arrays/MissingData.h"
#include "core/io/arrays/Variables.h"
#include "core/io/formats/zarr/BinnedSource.h"
#include "core/io/formats/zarr/Zarr.h"
#include "core/io/formats/zarr/ZarrArray.h"
#include "core/io/store/Output.h"

namespace texelscope {
namespace {

std::string textOfJson(const nlohmann::json& value) {
    return value.dump(2, ' ', true, nlohmann::json::error_handler_t::replace);
}

/// Extracts one channel of a chunk from the slab that holds it, and compresses it.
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

/// The downsampling factor of the next level along each axis. An axis is halved unless its spacing is at
/// least twice the finest.
Index3 nextBlock(const Index3& size, const Real3& spacing) {
    double finest = HUGE_VAL;
    for (int axis = 0; axis < 3; ++axis)
        if (size[axis] > 1) finest = std::min(finest, spacing[axis]);
    Index3 block;
    for (int axis = 0; axis < 3; ++axis) block[axis] = size[axis] > 1 && spacing[axis] < 2 * finest ? 2 : 1;
    return block;
}

/// Whether there is anything to say under "omero", which demands a window for each channel.
bool describesChannels(const Dataset& dataset) {
    return dataset.layout.image.channels > 1 || dataset.window || dataset.channelNames.front() != "value" ||
           std::ranges::any_of(dataset.channelDisplays, [](const ChannelDisplay& channelDisplay) {
               return channelDisplay.colour || channelDisplay.window;
           });
}

void widenToFinite(std::vector<ValueRange>& ranges, ScalarType type, Bytes texels) {
    visitScalar(type, [&]<class T>() {
        const std::int64_t channels = std::ssize(ranges);
        tbb::parallel_for(std::int64_t{0}, channels, [&](std::int64_t channel) {
            ValueRange range = ranges[channel];
            for (std::int64_t index = channel; index < std::ssize(texels) / bytesOf(type); index += channels)
                if (const auto value = static_cast<double>(loadScalar<T>(texels.data(), index));
                    std::isfinite(value))
                    range = {std::min(range.low, value), std::max(range.high, value)};
            ranges[channel] = range;
        });
    });
}

nlohmann::json omeroOf(const Dataset& dataset, std::span<const ValueRange> ranges) {
    const ScalarType type = dataset.layout.image.type;
    nlohmann::json channels = nlohmann::json::array();
    for (std::size_t channel = 0; channel < dataset.channelNames.size(); ++channel) {
        const ChannelDisplay channelDisplay =
            channel < dataset.channelDisplays.size() ? dataset.channelDisplays[channel] : ChannelDisplay();
        ValueRange range = isFloat(type) ? ValueRange() : rangeOfType(type);
        if (channel < ranges.size() && ranges[channel].width() > 0 && !dataset.isColour)
            range = ranges[channel];
        const ValueRange window = channelDisplay.window.value_or(dataset.window.value_or(range));
        channels.push_back({{"label", dataset.channelNames[channel]},
                            {"color", fmt::format("{:06X}", channelDisplay.colour.value_or(
                                                                defaultChannelColour(dataset, channel)))},
                            {"active", true},
                            {"window",
                             {{"start", window.low},
                              {"end", window.high},
                              {"min", std::min(range.low, window.low)},
                              {"max", std::max(range.high, window.high)}}}});
    }
    return {{"channels", channels}};
}

/// The axes as OME-Zarr lists them. An axis whose step is a guess has no unit.
nlohmann::json omeZarrAxesOf(const Dataset& dataset) {
    nlohmann::json axes{{{"name", "t"}, {"type", "time"}}, {{"name", "c"}, {"type", "channel"}}};
    if (const std::optional<TimeUnit> time = timeUnitOf(dataset.timeUnit)) axes[0]["unit"] = time->name;
    const std::optional<LengthUnit> unit = lengthUnit(dataset.geometry.unit);
    for (const std::string name : {"z", "y", "x"}) {
        axes.push_back({{"name", name}, {"type", "space"}});
        if (unit && !(name == "z" && dataset.geometry.sliceStepAssumed)) axes.back()["unit"] = unit->name;
    }
    return axes;
}

}  // namespace

Index3 OmeZarrStore::Level::chunk() const {
    return shape.region()
        .intersected(Region::whole(shape.size.z > 1 ? Index3{128, 128, 64} : Index3{1024, 1024, 1}))
        .size();
}

OmeZarrStore::OmeZarrStore(Dataset dataset, std::filesystem::path folder, bool isShared)
    : m_dataset(std::move(dataset)), m_folder(std::move(folder)), m_isShared(isShared) {
    constexpr std::int64_t smallEnough = 64;
    Level level{.shape = m_dataset.layout.image,
                .spacing = m_dataset.geometry.spacing,
                .origin = m_dataset.geometry.origin};
    m_levels.push_back(level);
    for (Index3& size = level.shape.size; std::max({size.x, size.y, size.z}) > smallEnough;
         m_levels.push_back(level)) {
        level.block = nextBlock(size, level.spacing);
        size = size / level.block;
        level.origin = level.origin + (level.spacing * (level.block - Index3{1, 1, 1}).as<double>() / 2);
        level.spacing = level.spacing * level.block.as<double>();
    }
}

std::vector<Piece> OmeZarrStore::blocksOf(std::int64_t level, const Index3& size) const {
    const Level& own = m_levels.at(level);
    std::vector<Piece> blocks;
    for (std::int64_t frame = 0; frame < m_dataset.layout.frames; ++frame)
        for (const Region& block :
             splitIntoTiles(own.shape.region(), Region::whole(size).rounded(own.chunk()).end))
            blocks.push_back({{.frame = frame, .level = level}, block});
    return blocks;
}

nlohmann::json OmeZarrStore::descriptionOf(const Level& level) const {
    const ImageShape& shape = level.shape;
    const Index3 chunk = level.chunk();
    const ScalarTraits& traits = traitsOf(shape.type);
    return {
        {"zarr_format", 2},
        {"shape", {m_dataset.layout.frames, shape.channels, shape.size.z, shape.size.y, shape.size.x}},
        {"chunks", {1, 1, chunk.z, chunk.y, chunk.x}},
        {"dtype",
         fmt::format("{}{}{}", traits.bytes == 1 ? '|' : '<', static_cast<char>(traits.kind), traits.bytes)},
        {"compressor", {{"id", "blosc"}, {"cname", "lz4"}, {"clevel", 5}, {"shuffle", 1}, {"blocksize", 0}}},
        {"fill_value", 0},
        {"filters", nullptr},
        {"order", "C"},
        {"dimension_separator", "/"}};
}

Dataset OmeZarrStore::sourceOf(std::int64_t level) const {
    if (level == 0) return m_dataset;
    Dataset finer = zarrArray(*localZarr(m_folder, std::nullopt), std::to_string(level - 1),
                              descriptionOf(m_levels[level - 1]))
                        .dataset("tczyx");
    finer.kind = m_dataset.kind;
    return {.layout = {m_levels[level].shape}, .source = binnedSource(finer, m_levels[level].block)};
}

void OmeZarrStore::writeFile(const std::filesystem::path& name, std::string_view content) const {
    std::error_code ignored;
    create_directories((m_folder / name).parent_path(), ignored);
    if (m_isShared) {
        Output output(m_folder / name);
        output.write(content);
        output.commit();
        return;
    }
    // Waiting for the disk after each chunk would take longer than making it.
    std::ofstream file(m_folder / name, std::ios::binary);
    file << content;
    file.close();
    if (!file) failToWrite();
}

std::vector<ValueRange> OmeZarrStore::write(std::span<const Piece> blocks, const Task& task) const {
    const std::int64_t level = blocks.front().image.level;
    const Dataset source = sourceOf(level);
    const ImageShape& shape = source.layout.image;
    const Index3 chunk = m_levels[level].chunk();
    std::vector<Piece> bricks;
    for (const Piece& block : blocks) {
        Dataset part = source;
        part.layout.image.size = block.region.size();
        for (const Region& brick : splitIntoTiles(block.region, brickFor(part, 0, chunk)))
            bricks.push_back({{block.image.frame}, brick});
    }
    std::vector<ValueRange> ranges(shape.channels, {HUGE_VAL, -HUGE_VAL});
    readPieces(source, bricks, task, [&](const Piece& brick, const HostBuffer& texels) {
        task.report(&brick - bricks.data(), std::ssize(bricks));
        if (level == 0 && describesChannels(m_dataset)) widenToFinite(ranges, shape.type, texels.bytes());
        const std::vector<Region> chunks = splitIntoTiles(brick.region, chunk);
        tbb::parallel_for(std::int64_t{0}, std::ssize(chunks) * shape.channels, [&](std::int64_t index) {
            const std::int64_t channel = index % shape.channels;
            const Index3& corner = chunks[index / shape.channels].begin;
            const auto [x, y, z] = corner / chunk;
            writeFile(fmt::format("{}/{}/{}/{}/{}/{}", level, brick.image.frame, channel, z, y, x),
                      packedChunk(shape, texels.bytes(), brick.region, {corner, corner + chunk}, channel));
        });
        return true;
    });
    return ranges;
}

Warnings OmeZarrStore::describe(std::span<const ValueRange> ranges) const {
    const Dataset& dataset = m_dataset;
    nlohmann::json levels = nlohmann::json::array();
    for (const Level& level : m_levels) {
        const std::string name = std::to_string(levels.size());
        const auto& [shape, block, spacing, origin] = level;
        writeFile(name + "/.zarray", textOfJson(descriptionOf(level)));
        levels.push_back(
            {{"path", name},
             {"coordinateTransformations",
              {{{"type", "scale"},
                {"scale", {timeStepOf(dataset).value_or(1), 1, spacing.z, spacing.y, spacing.x}}},
               {{"type", "translation"},
                {"translation",
                 {dataset.frameTimes.empty() ? 0 : dataset.frameTimes.front(), 0, origin.z, origin.y,
                  origin.x}}}}}});
    }

    const bool isQuantity = dataset.kind == ValueKind::Quantity;
    nlohmann::json image{{"version", "0.4"},
                         {"name", dataset.name},
                         {"type", isQuantity ? "local_mean" : "mode"},
                         {"axes", omeZarrAxesOf(dataset)},
                         {"datasets", levels}};
    if (!dataset.valueUnit.empty()) image["metadata"]["value_unit"] = dataset.valueUnit;
    if (!isQuantity) image["metadata"][valueKindAttribute] = wordOfKind(dataset.kind);
    nlohmann::json attributes{{"multiscales", nlohmann::json::array({image})}};
    if (describesChannels(dataset)) attributes["omero"] = omeroOf(dataset, ranges);
    if (!isQuantity && !isFloat(dataset.layout.image.type)) attributes["image-label"] = {{"version", "0.4"}};
    writeFile(".zgroup", textOfJson({{"zarr_format", 2}}));
    writeFile(".zattrs", textOfJson(attributes));
    return lossWarnings(dataset, "OME-Zarr",
                        {.origin = true,
                         .unit = lengthUnit(dataset.geometry.unit).has_value(),
                         .timeUnit = timeUnitOf(dataset.timeUnit).has_value(),
                         .channelNames = true,
                         .valueUnit = true,
                         .singleTime = true});
}

Warnings writeOmeZarr(const Dataset& dataset, const std::filesystem::path& folder, const Task& task) {
    const OmeZarrStore store(dataset, folder, false);
    const auto writeLevel = [&](std::int64_t level) {
        return store.write(store.blocksOf(level, dataset.layout.image.size), task);
    };
    Warnings warnings = store.describe(writeLevel(0));
    for (std::int64_t level = 1; level < store.levels(); ++level) writeLevel(level);
    return warnings;
}

}  // namespace texelscope
