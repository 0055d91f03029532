#include "core/base/Text.h"
#include "core/data/VisitScalar.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/exr/Exr.h"
#include "core/io/store/ByteStore.h"

#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfRgbaYca.h>
#include <ImfStandardAttributes.h>
#include <ImfThreading.h>
#include <ImfTiledInputPart.h>
#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <thread>

namespace texelscope {
namespace {

class ExrInput final : public Imf::IStream {
public:
    explicit ExrInput(SharedFile file) : Imf::IStream(""), m_file(std::move(file)) {}

    bool read(char* out, int count) override {
        m_cutShort = m_cutShort || count > m_file->size() - m_position;
        if (m_position < 0 || count < 0 || count > m_file->size() - m_position)
            throw Iex::InputExc("the file ends early");
        m_file->read(m_position, std::as_writable_bytes(std::span(out, count)));
        m_position += count;
        return m_position < m_file->size();
    }
    std::uint64_t tellg() override { return m_position; }
    void seekg(std::uint64_t position) override {
        m_position = static_cast<std::int64_t>(std::min<std::uint64_t>(position, m_file->size()));
    }

    /// Runs `work` on the open file, and turns OpenEXR's failures into BadData.
    template <class Work>
    auto use(const Work& work) {
        try {
            Imf::MultiPartInputFile parts(*this);
            return work(parts);
        } catch (const Iex::BaseExc& error) {
            if (m_cutShort) throw Damaged("the file is truncated. Copy or export it again.");
            const std::string_view cause = error.what();
            throw BadData(fmt::format(
                "OpenEXR cannot read it: {}",
                cause.substr(cause.find("\"\". ") == std::string_view::npos ? 0 : cause.find("\"\". ") + 4)));
        }
    }

private:
    SharedFile m_file;
    std::int64_t m_position = 0;
    bool m_cutShort = false;
};

/// Copies a channel that was read by itself into its place, widening its type and repeating its subsampled
/// values.
void spread(const HostBuffer& plane, const Imf::Channel& format, const ImageShape& shape,
            std::int64_t channel, WritableBytes out) {
    const std::int64_t width = shape.size.x / format.xSampling;
    visitScalar(scalarOf(format.type), [&]<class From>() {
        visitScalar(shape.type, [&]<class To>() {
            for (std::int64_t y = 0; y < shape.size.y; ++y)
                for (std::int64_t x = 0; x < shape.size.x; ++x)
                    storeScalar<To>(
                        out.data(), (((y * shape.size.x) + x) * shape.channels) + channel,
                        static_cast<Arithmetic<To>>(loadScalar<From>(
                            plane.data(), (y / format.ySampling * width) + (x / format.xSampling))));
        });
    });
}

void decodeExrLevel(Imf::MultiPartInputFile& parts, int part, int level, const ImageShape& shape,
                    WritableBytes out, const Task& task) {
    const Imf::Header& header = parts.header(part);
    const std::vector<ExrChannel> channels = orderedChannels(header);
    const Imath::V2i corner = header.dataWindow().min;
    Imf::FrameBuffer frame;
    std::vector<HostBuffer> planes(channels.size());
    for (std::size_t index = 0; index < channels.size(); ++index) {
        const Imf::Channel& format = channels[index].format;
        const std::int64_t scalar = bytesOf(scalarOf(format.type));
        const bool inPlace =
            scalarOf(format.type) == shape.type && format.xSampling == 1 && format.ySampling == 1;
        if (!inPlace) planes[index] = HostBuffer(shape.size.product() * scalar);
        const std::int64_t step = inPlace ? shape.texelBytes() : scalar;
        frame.insert(channels[index].name,
                     Imf::Slice::Make(format.type, inPlace ? &out[index * scalar] : planes[index].data(),
                                      corner, shape.size.x, shape.size.y, step,
                                      step * (shape.size.x / format.xSampling), format.xSampling,
                                      format.ySampling));
    }
    if (header.hasTileDescription()) {
        Imf::TiledInputPart tiles(parts, part);
        tiles.setFrameBuffer(frame);
        tiles.readTiles(0, tiles.numXTiles(level) - 1, 0, tiles.numYTiles(level) - 1, level);
    } else {
        Imf::InputPart lines(parts, part);
        lines.setFrameBuffer(frame);
        task.forEach(splitAlong(shape.region(), 1, 1024), [&](const Region& slab) {
            lines.readPixels(corner.y + static_cast<int>(slab.begin.y),
                             corner.y + static_cast<int>(slab.end.y) - 1);
        });
    }
    for (std::size_t index = 0; index < channels.size(); ++index)
        if (planes[index])
            spread(planes[index], channels[index].format, shape, static_cast<std::int64_t>(index), out);
}

/// Turns RY, Y and BY into R, G and B in their place, from the channel `first` on.
void coloursFromChroma(const Imf::Header& header, const ImageShape& shape, std::int64_t first,
                       WritableBytes out) {
    const Imath::V3f weights = Imf::RgbaYca::computeYw(
        Imf::hasChromaticities(header) ? Imf::chromaticities(header) : Imf::Chromaticities());
    visitScalar(shape.type, [&]<class T>() {
        for (std::int64_t at = first; at < shape.size.product() * shape.channels; at += shape.channels) {
            const auto load = [&](int offset) {
                return static_cast<float>(loadScalar<T>(out.data(), at + offset));
            };
            const float red = (load(0) + 1) * load(1);
            const float blue = (load(2) + 1) * load(1);
            const float green = (load(1) - (red * weights.x) - (blue * weights.z)) / weights.y;
            for (std::int64_t next = at; const float value : {red, green, blue})
                storeScalar<T>(out.data(), next++, static_cast<Arithmetic<T>>(value));
        }
    });
}

/// Has the library rebuild a layer's colours, with its filter for chroma of half the resolution.
void readFilteredChroma(Imf::IStream& stream, const std::string& layer, const ImageShape& shape,
                        std::int64_t first, WritableBytes out) {
    stream.seekg(0);
    Imf::RgbaInputFile file(stream, layer);
    const Imath::Box2i window = file.dataWindow();
    if (window.size() != Imath::V2i(shape.size.x - 1, shape.size.y - 1)) failAsChanged();
    std::vector<Imf::Rgba> row(shape.size.x);
    file.setFrameBuffer(row.data() - window.min.x, 1, 0);
    visitScalar(shape.type, [&]<class T>() {
        for (std::int64_t y = 0, at = first; y < shape.size.y; ++y) {
            file.readPixels(window.min.y + static_cast<int>(y));
            for (const Imf::Rgba& texel : row) {
                for (std::int64_t next = at; const float value : {texel.r, texel.g, texel.b})
                    storeScalar<T>(out.data(), next++, static_cast<Arithmetic<T>>(value));
                at += shape.channels;
            }
        }
    });
}

void rebuildExrColours(Imf::IStream& stream, const Imf::Header& header, int part, const ImageShape& shape,
                       WritableBytes out) {
    const std::vector<ExrChannel> channels = orderedChannels(header);
    for (std::int64_t index = 0; index < std::ssize(channels); ++index) {
        const auto& [name, format, shownName] = channels[index];
        if (shownName == name || !name.ends_with("RY")) continue;
        // The library's filter reads only a file's first part.
        const Imf::Channel halved(Imf::HALF, 2, 2, format.pLinear);
        if (part == 0 && format == halved && channels.at(index + 2).format == halved &&
            channels.at(index + 1).format.xSampling == 1)
            readFilteredChroma(stream, name.substr(0, std::max<std::size_t>(name.size(), 3) - 3), shape,
                               index, out);
        else
            coloursFromChroma(header, shape, index, out);
    }
}

/// A source for some levels of one part, each decoded when it is first read.
class ExrSource final : public Source {
public:
    ExrSource(const SharedFile& file, int part, int firstLevel, const Layout& layout,
              const Imf::Header& header)
        : m_layout(layout) {
        for (int level = 0; level < layout.levels; ++level) {
            const ImageShape shape = layout.imageAt(level);
            m_levels.push_back(bytesDecodedOnce(
                shape.bytes(), [=, window = header.dataWindow(),
                                channels = header.channels()](WritableBytes out, const Task& task) {
                    startExrThreads();
                    ExrInput input(file);
                    input.use([&](Imf::MultiPartInputFile& parts) {
                        if (part >= parts.parts() || parts.header(part).dataWindow() != window ||
                            !(parts.header(part).channels() == channels))
                            failAsChanged();
                        decodeExrLevel(parts, part, firstLevel + level, shape, out, task);
                        rebuildExrColours(input, parts.header(part), part, shape, out);
                    });
                }));
        }
    }

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        copyRegion(m_layout.imageAt(subresource.level), inMemory(subresource).bytes(), region, out);
    }
    void prepare(const Task& task) const override {
        for (const SharedBytes& level : m_levels) level->decoded(task);
    }
    HostBuffer inMemory(const Subresource& subresource) const override {
        return m_levels.at(subresource.level)->decoded({});
    }

private:
    Layout m_layout;
    std::vector<SharedBytes> m_levels;
};

std::vector<Index3> levelSizes(Imf::MultiPartInputFile& parts, int part) {
    const Imath::Box2i& window = parts.header(part).dataWindow();
    if (!parts.header(part).hasTileDescription())
        return {{std::int64_t{window.max.x} - window.min.x + 1, std::int64_t{window.max.y} - window.min.y + 1,
                 1}};
    const Imf::TiledInputPart tiles(parts, part);
    std::vector<Index3> sizes(std::min(tiles.numXLevels(), tiles.numYLevels()));
    for (int level = 0; Index3 & size : sizes) {
        size = {tiles.levelWidth(level), tiles.levelHeight(level), 1};
        ++level;
    }
    return sizes;
}

/// Adds the datasets of one part. Levels whose sizes were rounded up are no mip chain, so each such level
/// starts a dataset of its own.
void addPart(std::vector<Dataset>& datasets, const SharedFile& file, Imf::MultiPartInputFile& parts,
             int part) {
    const Imf::Header& header = parts.header(part);
    Dataset dataset = describeExrPart(header);
    if (parts.parts() > 1) dataset.name = header.name();
    if (header.hasTileDescription() && header.tileDescription().mode == Imf::RIPMAP_LEVELS)
        dataset.warnings.push_back(
            {WarningKind::Skipped,
             "It is a ripmap, and only the levels that shrink both axes alike are read."});

    const std::vector<Index3> sizes = levelSizes(parts, part);
    for (int first = 0; first < std::ssize(sizes); first += static_cast<int>(datasets.back().layout.levels)) {
        Dataset& chain = datasets.emplace_back(dataset);
        Layout& layout = chain.layout;
        layout.image.size = sizes[first];
        while (first + layout.levels < std::ssize(sizes) &&
               layout.imageAt(layout.levels).size == sizes[first + layout.levels])
            ++layout.levels;
        layout.checkedBytes();
        if (first > 0) chain.name = trimmed(fmt::format("{} level {}", dataset.name, first));
        chain.source = std::make_shared<ExrSource>(file, part, first, layout, header);
    }
}

std::vector<Dataset> openExr(const SharedFile& file, const OpenOptions& /*options*/) {
    return ExrInput(file).use([&](Imf::MultiPartInputFile& parts) {
        std::vector<Dataset> datasets;
        bool hasDeepParts = false;
        for (int part = 0; part < parts.parts(); ++part) {
            if (parts.header(part).hasType() && Imf::isDeepData(parts.header(part).type()))
                hasDeepParts = true;
            else
                addPart(datasets, file, parts, part);
        }
        if (datasets.empty()) throw BadData("it holds deep data, which is not supported. Flatten it first.");
        if (hasDeepParts)
            datasets.front().warnings.push_back(
                {WarningKind::Skipped, "Its deep parts are not supported, and were left out."});
        return datasets;
    });
}

}  // namespace

void startExrThreads() {
    static std::once_flag once;
    std::call_once(once,
                   [] { Imf::setGlobalThreadCount(static_cast<int>(std::thread::hardware_concurrency())); });
}

Format exrFormat() {
    return {
        .name = "OpenEXR",
        .extensions = {"exr"},
        .recognises = [](const SharedFile&, std::string_view head) { return head.starts_with("v/1\x01"); },
        .open = openExr,
        .writer = exrWriter(),
        .prefersFirst = true,
    };
}

}  // namespace texelscope
