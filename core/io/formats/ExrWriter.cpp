#include "core/data/HostBudget.h"
#include "core/io/Output.h"
#include "core/io/formats/Exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStringAttribute.h>
#include <ImfTiledOutputPart.h>
#include <fmt/core.h>

#include <bit>
#include <set>

namespace texelscope {
namespace {

/// OpenEXR writes its tables from a destructor and swallows any failure there, so the first is kept for
/// later.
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

/// One picture of the dataset.
struct ExrPart {
    Subresource subresource;
    std::int64_t z = 0;
    std::string name;
};

std::vector<ExrPart> exrParts(const Layout& layout) {
    std::vector<ExrPart> parts;
    for (const Subresource& subresource : layout.subresources())
        for (std::int64_t z = 0; z < layout.image.size.z && subresource.level == 0; ++z) {
            std::string name;
            for (const auto& [noun, index, count] : {std::tuple("layer", subresource.layer, layout.layers),
                                                     {"frame", subresource.frame, layout.frames},
                                                     {"face", subresource.face, layout.faces},
                                                     {"z", z, layout.image.size.z}})
                if (count > 1) name += fmt::format("{}{}{}", name.empty() ? "" : "_", noun, index);
            parts.push_back({subresource, z, name});
        }
    return parts;
}

/// EXR sorts channels by name, so numbers are padded to keep their order.
std::vector<std::string> exrChannelNames(const Dataset& dataset) {
    std::vector<std::string> names = dataset.channelNames;
    if (names == std::vector<std::string>{"value"}) return {"Y"};
    if (names.front() == "0" || std::set(names.begin(), names.end()).size() < names.size())
        for (std::size_t index = 0; index < names.size(); ++index)
            names[index] = fmt::format("{:0{}}", index, std::to_string(names.size() - 1).size());
    return names;
}

Imf::PixelType pixelTypeOf(ScalarType type) {
    if (type == ScalarType::UInt32) return Imf::UINT;
    return type == ScalarType::Float16 ? Imf::HALF : Imf::FLOAT;
}

Imf::Header exrHeader(const Dataset& dataset, bool mipmapped) {
    const auto size = dataset.layout.image.size.as<int>();
    Imf::Header header(size.x, size.y);
    // An origin that is counted in texels is a data window's.
    const Real3& origin = dataset.geometry.origin;
    if (dataset.geometry.spacingAssumed && std::abs(origin.x) + std::abs(origin.y) < 1e6) {
        const Imath::V2i corner(static_cast<int>(origin.x), static_cast<int>(origin.y));
        header.displayWindow() = header.dataWindow() = {corner, corner + Imath::V2i(size.x - 1, size.y - 1)};
    }
    for (const std::string& name : exrChannelNames(dataset))
        header.channels().insert(name, Imf::Channel(pixelTypeOf(dataset.layout.image.type)));
    header.setType(mipmapped ? Imf::TILEDIMAGE : Imf::SCANLINEIMAGE);
    if (mipmapped)
        header.setTileDescription(Imf::TileDescription(64, 64, Imf::MIPMAP_LEVELS, Imf::ROUND_DOWN));
    for (const MetadataEntry& entry : dataset.metadata)
        if (entry.portable && !entry.key.empty() && entry.key != "name" &&
            header.find(entry.key) == header.end())
            header.insert(entry.key, Imf::StringAttribute(entry.value));
    return header;
}

void writeExrLevel(Imf::MultiPartOutputFile& file, int index, const Dataset& dataset, const ExrPart& part) {
    const Imf::Header& header = file.header(index);
    const ImageShape shape = dataset.layout.imageAt(part.subresource.level);
    const Region plane{{0, 0, part.z}, {shape.size.x, shape.size.y, part.z + 1}};
    requireHostRoom(plane.texels() * shape.texelBytes(), "OpenEXR is written a whole picture at a time");
    const HostBuffer texels(plane.texels() * shape.texelBytes());
    dataset.source->read(part.subresource, plane, texels.bytes());

    Imf::FrameBuffer frame;
    for (const std::byte* first = texels.data(); const std::string& name : exrChannelNames(dataset)) {
        frame.insert(name,
                     Imf::Slice::Make(pixelTypeOf(shape.type), first, header.dataWindow().min, shape.size.x,
                                      shape.size.y, shape.texelBytes(), shape.texelBytes() * shape.size.x));
        first += bytesOf(shape.type);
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

}  // namespace

Warnings writeExr(const Dataset& dataset, Output& output) {
    const Layout& layout = dataset.layout;
    const Index3& size = layout.image.size;
    const bool mipmapped =
        layout.levels > 1 && size.z == 1 && std::max(size.x, size.y) >> (layout.levels - 1) == 1;
    std::vector<ExrPart> parts = exrParts(layout);
    ExrOutput stream(output);
    startExrThreads();
    try {
        std::vector<Imf::Header> headers(parts.size(), exrHeader(dataset, mipmapped));
        for (std::size_t index = 0; index < parts.size() && parts.size() > 1; ++index)
            headers[index].setName(parts[index].name);
        Imf::MultiPartOutputFile file(stream, headers.data(), static_cast<int>(headers.size()));
        for (int index = 0; index < std::ssize(parts); ++index) {
            output.task().checkpoint<std::int64_t>(index, std::ssize(parts));
            for (ExrPart& part = parts[index]; part.subresource.level < (mipmapped ? layout.levels : 1);
                 ++part.subresource.level)
                writeExrLevel(file, index, dataset, part);
        }
    } catch (const Iex::BaseExc& error) {
        throw BadData(fmt::format("OpenEXR cannot write it: {}", error.what()));
    }
    stream.throwIfFailed();

    Warnings warnings;
    if (parts.size() > 1)
        warnings.push_back(fmt::format("EXR holds pictures, so this was written as {} parts.", parts.size()));
    if (layout.levels > 1 && !mipmapped)
        warnings.emplace_back(
            "EXR holds only the complete mip chains of pictures, so only level 0 was written.");
    if (!dataset.geometry.spacingAssumed)
        warnings.emplace_back("EXR holds no spacing or orientation. NRRD would keep them.");
    return warnings;
}

}  // namespace texelscope
