#include "core/base/HostBudget.h"
#include "core/data/sources/Conversion.h"
#include "core/io/formats/exr/Exr.h"
#include "core/io/formats/exr/ExrChannels.h"
#include "core/io/pictures/PictureLosses.h"
#include "core/io/pictures/Tags.h"
#include "core/io/pictures/Upright.h"
#include "core/io/store/Output.h"

#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledOutputPart.h>
#include <fmt/core.h>

#include <algorithm>

namespace texelscope {
namespace {

/// An output stream that keeps its first failure for later. OpenEXR writes its tables from a destructor and
/// swallows any failure there.
class ExrOutput final : public Imf::OStream {
public:
    explicit ExrOutput(Output& output) : Imf::OStream(""), m_output(&output) {}

    void write(const char* bytes, int count) override {
        if (!m_failure) m_failure = failureOf([&] { m_output->write(std::string_view(bytes, count)); });
        m_position += count;
    }
    std::uint64_t tellp() override { return m_position; }
    void seekp(std::uint64_t position) override {
        m_position = position;
        if (!m_failure) m_failure = failureOf([&] { m_output->seek(static_cast<std::int64_t>(position)); });
    }
    void throwIfFailed() const {
        if (m_failure) std::rethrow_exception(m_failure);
    }

private:
    Output* m_output;
    std::uint64_t m_position = 0;
    std::exception_ptr m_failure;
};

/// One picture of a dataset.
struct ExrPart {
    std::size_t dataset = 0;
    Subresource subresource;
    std::int64_t z = 0;
    std::string name;
};

std::string exrPartName(std::string name, const Layout& layout, const Subresource& subresource,
                        std::int64_t z) {
    for (const auto& [noun, index, count] : {std::tuple("layer", subresource.layer, layout.layers),
                                             {"frame", subresource.frame, layout.frames},
                                             {"face", subresource.face, layout.faces},
                                             {"z", z, layout.image.size.z}})
        if (count > 1) name += fmt::format("{}{}{}", name.empty() ? "" : "_", noun, index);
    return name;
}

std::vector<ExrPart> exrParts(std::span<const Dataset> datasets) {
    std::vector<ExrPart> parts;
    for (std::size_t index = 0; index < datasets.size(); ++index) {
        const Layout& layout = datasets[index].layout;
        const std::string name = datasets.size() > 1 ? datasets[index].name : "";
        for (const Subresource& subresource : layout.subresources())
            for (std::int64_t z = 0; z < layout.image.size.z && subresource.level == 0; ++z)
                parts.push_back({index, subresource, z, exrPartName(name, layout, subresource, z)});
    }
    return parts;
}

bool hasWholeMipChain(const Layout& layout) {
    const Index3& size = layout.image.size;
    return layout.levels > 1 && size.z == 1 && std::max(size.x, size.y) >> (layout.levels - 1) == 1;
}

/// The corner of the data window, if the origin is a whole number of texels from zero.
std::optional<Imath::V2i> dataWindowCorner(const Geometry& geometry) {
    const Real3 corner = geometry.origin / geometry.spacing;
    const Real3 whole{std::round(corner.x), std::round(corner.y), 0};
    const Real3 rest = corner - whole;
    if (!isOnlyTexelAspect(geometry) || whole.dot(whole) > 1e12 || rest.dot(rest) > 1e-6) return std::nullopt;
    return Imath::V2i(static_cast<int>(whole.x), static_cast<int>(whole.y));
}

/// The header for each of a dataset's parts, and what of the dataset it keeps.
struct ExrDescription {
    Imf::Header header;
    PictureKeeps keeps;
};

ExrDescription describeForExr(const Dataset& dataset, const std::vector<Imf::PixelType>& types) {
    const Geometry& geometry = dataset.geometry;
    const auto size = dataset.layout.image.size.as<int>();
    const std::optional<Imath::V2i> corner = dataWindowCorner(geometry);
    const Imath::V2i first = corner.value_or(Imath::V2i(0, 0));
    const Imath::Box2i window(first, first + Imath::V2i(size.x - 1, size.y - 1));
    const double aspect = geometry.spacing.x / geometry.spacing.y;
    const bool hasAspect = geometry.unit.empty() && (dataset.isColour || isOnlyTexelAspect(geometry)) &&
                           aspect > 1e-3 && aspect < 1e3;
    Imf::Header header(window, window, hasAspect ? static_cast<float>(aspect) : 1);

    const std::vector<std::string> names = exrChannelNames(dataset);
    for (std::size_t channel = 0; channel < names.size(); ++channel)
        header.channels().insert(names[channel], Imf::Channel(types[channel]));
    const bool mipmapped = hasWholeMipChain(dataset.layout);
    header.setType(mipmapped ? Imf::TILEDIMAGE : Imf::SCANLINEIMAGE);
    if (mipmapped)
        header.setTileDescription(Imf::TileDescription(64, 64, Imf::MIPMAP_LEVELS, Imf::ROUND_DOWN));
    std::vector<std::string> fields = restoreExrAttributes(dataset, header);
    return {header,
            {.origin = corner.has_value(),
             .aspect = hasAspect,
             .channelNames = names == dataset.channelNames || hasChannelLetters(dataset, ""),
             .primaries = true,
             .alphaKind = dataset.encoding.premultiplied,
             .fields = std::move(fields)}};
}

/// Makes the parts' shared attributes agree. All parts of a file have one display window, one shape of texel
/// and one set of chromaticities. The first part's win, except that a display window that no input stated
/// grows to show every part.
void shareExrAttributes(std::vector<ExrDescription>& descriptions, Warnings& warnings) {
    const auto statesWindow = [](const ExrDescription& description) {
        return std::ranges::count(description.keeps.fields, "displayWindow") > 0;
    };
    const auto stating = std::ranges::find_if(descriptions, statesWindow);
    Imath::Box2i window;
    for (const ExrDescription& description : descriptions) window.extendBy(description.header.dataWindow());
    if (stating != descriptions.end()) window = stating->header.displayWindow();

    const Imf::Header& first = descriptions.front().header;
    const auto primariesOf = [](const Imf::Header& header) {
        return Imf::hasChromaticities(header) ? Imf::chromaticities(header) : Imf::Chromaticities();
    };
    bool differ = false;
    for (ExrDescription& description : descriptions) {
        Imf::Header& header = description.header;
        differ = differ || (statesWindow(description) && header.displayWindow() != window) ||
                 header.pixelAspectRatio() != first.pixelAspectRatio() ||
                 primariesOf(header) != primariesOf(first);
        header.displayWindow() = window;
    }
    if (differ)
        warnings.push_back({WarningKind::Lost,
                            "The parts of an EXR share their display window, pixel aspect ratio and "
                            "chromaticities, so all have those of the first."});
}

void writeExrLevel(Imf::MultiPartOutputFile& file, int index, const Dataset& dataset, const ExrPart& part) {
    const Imf::Header& header = file.header(index);
    const ImageShape shape = dataset.layout.imageAt(part.subresource.level);
    const Region plane{{0, 0, part.z}, {shape.size.x, shape.size.y, part.z + 1}};
    requireHostMemory(plane.texels() * shape.texelBytes(), "OpenEXR is written a whole picture at a time");
    const HostBuffer texels(plane.texels() * shape.texelBytes());
    dataset.source->read(part.subresource, plane, texels.bytes());

    Imf::FrameBuffer frame;
    std::vector<HostBuffer> narrowed;
    for (std::int64_t channel = 0; const std::string& name : exrChannelNames(dataset)) {
        const Imf::PixelType type = header.channels()[name].type;
        const std::byte* first = texels.data() + (channel * bytesOf(shape.type));
        std::int64_t step = shape.texelBytes();
        if (shape.type == ScalarType::Float64) {
            first =
                narrowed.emplace_back(narrowedPlane(texels.bytes(), shape.channels, channel, type)).data();
            step = bytesOf(scalarOf(type));
        }
        frame.insert(name, Imf::Slice::Make(type, first, header.dataWindow().min, shape.size.x, shape.size.y,
                                            step, step * shape.size.x));
        ++channel;
    }
    if (header.hasTileDescription()) {
        const auto level = static_cast<int>(part.subresource.level);
        Imf::TiledOutputPart tiles(file, index);
        tiles.setFrameBuffer(frame);
        tiles.writeTiles(0, tiles.numXTiles(level) - 1, 0, tiles.numYTiles(level) - 1, level);
    } else {
        Imf::OutputPart lines(file, index);
        lines.setFrameBuffer(frame);
        lines.writePixels(static_cast<int>(shape.size.y));
    }
}

void writeExrParts(const std::vector<Dataset>& datasets, const std::vector<ExrDescription>& descriptions,
                   Output& output) {
    std::vector<ExrPart> parts = exrParts(datasets);
    std::vector<Imf::Header> headers;
    for (const ExrPart& part : parts) {
        headers.push_back(descriptions[part.dataset].header);
        if (parts.size() > 1) headers.back().setName(part.name);
    }
    ExrOutput stream(output);
    startExrThreads();
    {
        Imf::MultiPartOutputFile file(stream, headers.data(), static_cast<int>(headers.size()), true);
        for (int index = 0; index < std::ssize(parts); ++index) {
            output.task().checkpoint<std::int64_t>(index, std::ssize(parts));
            ExrPart& part = parts[index];
            const Dataset& dataset = datasets[part.dataset];
            for (; part.subresource.level < (hasWholeMipChain(dataset.layout) ? dataset.layout.levels : 1);
                 ++part.subresource.level)
                writeExrLevel(file, index, dataset, part);
        }
    }
    stream.throwIfFailed();
}

Warnings lostInExr(const Dataset& dataset, const PictureKeeps& keeps) {
    Warnings warnings = pictureLossWarnings(dataset, "EXR", keeps);
    if (const std::size_t parts = exrParts({&dataset, 1}).size(); parts > 1)
        warnings.push_back({WarningKind::Converted,
                            fmt::format("EXR holds pictures, so this was written as {} parts.", parts)});
    if (dataset.layout.levels > 1 && !hasWholeMipChain(dataset.layout))
        warnings.push_back(
            {WarningKind::Lost,
             "EXR holds only the complete mip chains of pictures, so only level 0 was written."});
    return warnings;
}

Warnings writeExr(std::span<const Dataset> given, Output& output) {
    Warnings warnings;
    try {
        std::vector<Dataset> datasets;
        std::vector<ExrDescription> descriptions;
        for (const Dataset& each : given) {
            const Dataset dataset = upright(each);
            descriptions.push_back(describeForExr(dataset, exrChannelTypes(dataset, output, warnings)));
            datasets.push_back(mixedExrTypes(dataset).empty() ? dataset
                                                              : converted(dataset, ScalarType::Float64));
            addDistinct(warnings, lostInExr(dataset, descriptions.back().keeps));
        }
        shareExrAttributes(descriptions, warnings);
        writeExrParts(datasets, descriptions, output);
    } catch (const Iex::BaseExc& error) {
        throw BadData(fmt::format("OpenEXR cannot write it: {}", error.what()));
    }
    return warnings;
}

std::vector<std::string> exrPartNames(std::span<const Dataset> datasets) {
    std::vector<std::string> names;
    for (const ExrPart& part : exrParts(datasets)) names.push_back(part.name);
    return names;
}

}  // namespace

Writer exrWriter() {
    return {.extensions = {"exr"},
            .holdsType =
                [](ScalarType type) {
                    return type == ScalarType::Float16 || type == ScalarType::Float32 ||
                           type == ScalarType::UInt32;
                },
            .writeSeveral = writeExr,
            .holdsFacesAndLevels = true,
            .colours = Writer::Colours::LinearLight,
            .datasetNames = exrPartNames,
            .holdsEachChannel = [](const Dataset& dataset) { return !mixedExrTypes(dataset).empty(); }};
}

}  // namespace texelscope
