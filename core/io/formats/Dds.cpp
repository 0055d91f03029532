#include "core/data/Rearranged.h"
#include "core/data/VisitScalar.h"
#include "core/io/Output.h"
#include "core/io/formats/Formats.h"
#include "core/io/textures/FormatNames.h"
#include "core/io/textures/Texture.h"

#include <fmt/format.h>

#include <bit>
#include <map>

namespace texelscope {
namespace {

struct DdsHeader {
    std::array<char, 4> magic{'D', 'D', 'S', ' '};
    std::uint32_t size = 124, flags = 0, height = 0, width = 0, pitch = 0, depth = 0, levels = 0;
    std::array<std::uint32_t, 11> reserved{};
    std::uint32_t pixelSize = 32, pixelFlags = 0;
    std::array<char, 4> code{};
    std::uint32_t bits = 0;
    std::array<std::uint32_t, 4> masks{};
    std::uint32_t caps = 0, shapeCaps = 0;
    std::array<std::uint32_t, 3> unused{};
};

struct Dx10Header {
    std::uint32_t format = 0, dimension = 0, flags = 0, arraySize = 0, alphaMode = 0;
};

namespace dds {
constexpr std::uint32_t hasAlpha = 0x1, alphaOnly = 0x2, hasCode = 0x4, palette = 0x20, yuv = 0x200,
                        luminance = 0x20000, bumps = 0x80000;
constexpr std::uint32_t cube = 0x200, allFaces = 0xfc00, volume = 0x200000;
constexpr std::uint32_t dx10Cube = 0x4, dx10Picture = 3, dx10Volume = 4, dx10Premultiplied = 2;
}  // namespace dds

std::string nameFromCode(const std::array<char, 4>& code) {
    static const std::map<std::string, std::string> byLetters{
        {"DXT1", "BC1_UNORM"},        {"DXT2", "BC2_UNORM"}, {"DXT3", "BC2_UNORM"}, {"DXT4", "BC3_UNORM"},
        {"DXT5", "BC3_UNORM"},        {"RXGB", "BC3_UNORM"}, {"ATI1", "BC4_UNORM"}, {"BC4U", "BC4_UNORM"},
        {"BC4S", "BC4_SNORM"},        {"ATI2", "BC5_UNORM"}, {"BC5U", "BC5_UNORM"}, {"BC5S", "BC5_SNORM"},
        {"ETC1", "ETC2_R8G8B8_UNORM"}};
    static const std::map<std::uint32_t, std::string> byNumber{
        {36, "R16G16B16A16_UNORM"},  {80, "D16_UNORM"},  {82, "D32_FLOAT"},
        {110, "R16G16B16A16_SNORM"}, {111, "R16_FLOAT"}, {112, "R16G16_FLOAT"},
        {113, "R16G16B16A16_FLOAT"}, {114, "R32_FLOAT"}, {115, "R32G32_FLOAT"},
        {116, "R32G32B32A32_FLOAT"}};
    const std::string letters(code.begin(), code.end());
    const auto number = std::bit_cast<std::uint32_t>(code);
    if (byLetters.contains(letters)) return byLetters.at(letters);
    if (byNumber.contains(number)) return byNumber.at(number);
    return number < 256 ? fmt::format("Direct3D 9 format {}", number) : fmt::format("FourCC \"{}\"", letters);
}

std::string nameFromMasks(const DdsHeader& header) {
    const auto has = [&](std::uint32_t flags) { return (header.pixelFlags & flags) != 0; };
    if (has(dds::palette | dds::yuv)) return has(dds::palette) ? "an 8-bit palette" : "YUV";
    std::map<int, std::pair<char, int>> fields;
    for (std::size_t channel = 0; channel < 4; ++channel) {
        const std::uint32_t mask = header.masks.at(channel);
        const bool unflaggedAlpha = channel == 3 && !has(dds::hasAlpha | dds::alphaOnly | dds::bumps);
        if (mask != 0 && !unflaggedAlpha)
            fields.try_emplace(std::countr_zero(mask), (has(dds::luminance) ? "LXXA" : "RGBA")[channel],
                               std::popcount(mask));
    }
    // Some writers give 8 bits as the size of grey and alpha together.
    const int bits = std::max(static_cast<int>(std::min(header.bits, 64U)),
                              fields.empty() ? 0 : fields.rbegin()->first + fields.rbegin()->second.second);
    std::string name;
    int next = 0;
    for (const auto& [offset, field] : fields) {
        if (offset != next) name += fmt::format("X{}", offset - next);
        name += fmt::format("{}{}", field.first, field.second);
        next = offset + field.second;
    }
    if (bits > next) name += fmt::format("X{}", bits - next);
    return name + (has(dds::bumps) ? "_SNORM" : "_UNORM");
}

/// The pitch field is never read: too many writers get it wrong.
std::vector<Dataset> openDds(const SharedFile& file, const OpenOptions& /*options*/) {
    const auto header = readHeader<DdsHeader>(*file, 0);
    const bool hasCode = (header.pixelFlags & dds::hasCode) != 0;
    const std::string_view code(header.code.data(), hasCode ? header.code.size() : 0);
    const bool isDx10 = code == "DX10";
    const Dx10Header more = isDx10 ? readHeader<Dx10Header>(*file, sizeof header) : Dx10Header();
    const auto offset = static_cast<std::int64_t>(sizeof header + (isDx10 ? sizeof more : 0));

    std::string name = hasCode ? nameFromCode(header.code) : nameFromMasks(header);
    if (isDx10) name = dxgiFormatName(more.format);
    TexelFormat format = texelFormatNamed(name);
    format.encoding.premultiplied =
        code == "DXT2" || code == "DXT4" || (more.alphaMode & 7U) == dds::dx10Premultiplied;

    Warnings warnings;
    const bool isVolume = isDx10 ? more.dimension == dds::dx10Volume : (header.shapeCaps & dds::volume) != 0;
    TextureCounts counts{
        {header.width, header.height, isVolume ? header.depth : 1}, more.arraySize, 1, header.levels};
    if ((more.flags & dds::dx10Cube) != 0 || (header.shapeCaps & dds::cube) != 0) counts.faces = 6;
    if (const int present = std::popcount(header.shapeCaps & dds::allFaces);
        !isDx10 && counts.faces == 6 && present > 0 && present < 6) {
        counts.faces = 1;
        counts.layers = present;
        warnings.push_back(
            fmt::format("The cube map has only {} of its faces, which are shown as layers.", present));
    }

    TextureBuilder texture(format, counts);
    std::int64_t chainBytes = 0;
    for (std::int64_t level = 0; level < texture.layout().levels; ++level)
        chainBytes += texture.imageBytes(level);
    // Some writers count faces where the array size should count cubes.
    if (counts.faces == 6 && counts.layers % 6 == 0 &&
        (file->size() - offset) / chainBytes == counts.layers) {
        counts.layers /= 6;
        texture = TextureBuilder(format, counts);
    }
    file->require(offset, chainBytes * texture.images(), "the texels");

    std::vector<LevelPlace> levels;
    for (std::int64_t level = 0, start = offset; level < texture.layout().levels;
         start += texture.imageBytes(level++))
        levels.push_back(
            {bytesInPlace(file, start, texture.imageBytes(level)), texture.rowBytes(level), chainBytes});
    Dataset dataset = texture.dataset(std::move(levels));
    dataset.metadata = {{"header", isDx10 ? "DX10" : "Direct3D 9"}};
    dataset.warnings = std::move(warnings);
    return {dataset};
}

/// Direct3D has no RGB of 8 or 16 bits. Bytes go as BGRX, and the others get an opaque alpha.
std::vector<std::byte> paddedToFour(Bytes texels, const Dataset& dataset, bool reversed) {
    const std::size_t scalar = bytesOf(dataset.layout.image.type);
    std::vector<std::byte> padded(texels.size() / 3 * 4);
    visitScalar(dataset.layout.image.type, [&]<class T>() {
        for (std::size_t texel = 0; texel < texels.size() / (3 * scalar); ++texel) {
            for (std::size_t channel = 0; channel < 3; ++channel)
                std::memcpy(&padded[((4 * texel) + (reversed ? 2 - channel : channel)) * scalar],
                            &texels[((3 * texel) + channel) * scalar], scalar);
            storeScalar<T>(padded.data(), static_cast<std::int64_t>((4 * texel) + 3),
                           std::is_integral_v<T> ? std::numeric_limits<T>::max() : T(1));
        }
    });
    return padded;
}

Warnings writeDds(const Dataset& given, Output& output) {
    const Dataset dataset = withFramesAsLayers(given);
    const Layout& layout = dataset.layout;
    const auto size = layout.image.size.as<std::uint32_t>();
    const bool padded = layout.image.channels == 3 && bytesOf(layout.image.type) < 4;
    const bool asBgrx = padded && layout.image.type == ScalarType::UInt8;
    std::string name = plainFormatName(dataset, padded ? 4 : layout.image.channels, "FLOAT", "UNORM_SRGB");
    if (asBgrx) name = dataset.encoding.srgb ? "B8G8R8X8_UNORM_SRGB" : "B8G8R8X8_UNORM";

    constexpr std::uint32_t fieldsPresent = 0x2100f;
    constexpr std::uint32_t depthPresent = 0x800000;
    constexpr std::uint32_t texture = 0x1000;
    constexpr std::uint32_t complex = 0x8;
    constexpr std::uint32_t mipmapped = 0x400000;
    DdsHeader header{.flags = fieldsPresent | (size.z > 1 ? depthPresent : 0),
                     .height = size.y,
                     .width = size.x,
                     .pitch = size.x * static_cast<std::uint32_t>(texelFormatNamed(name).blockBytes),
                     .depth = size.z,
                     .levels = static_cast<std::uint32_t>(layout.levels),
                     .pixelFlags = dds::hasCode,
                     .code = {'D', 'X', '1', '0'}};
    header.shapeCaps = (layout.faces > 1 ? dds::cube | dds::allFaces : 0) | (size.z > 1 ? dds::volume : 0);
    header.caps =
        texture | (layout.levels > 1 ? complex | mipmapped : 0) | (header.shapeCaps != 0 ? complex : 0);
    output.writePlain(header);
    output.writePlain(Dx10Header{
        formatNumber(dxgiFormatName, name).value(), size.z > 1 ? dds::dx10Volume : dds::dx10Picture,
        layout.faces > 1 ? dds::dx10Cube : 0, static_cast<std::uint32_t>(layout.layers),
        dataset.encoding.premultiplied ? dds::dx10Premultiplied : 0});
    output.forEachSlab(dataset, layout.subresources(), [&](Bytes slab) {
        if (padded)
            output.write(paddedToFour(slab, dataset, asBgrx));
        else
            output.write(slab);
    });

    Warnings warnings = lostInTexture(given);
    if (padded && !asBgrx)
        warnings.emplace_back("DDS has no RGB of this type, so an opaque alpha was added.");
    return warnings;
}

std::string ddsObjection(const Layout& layout) {
    if (layout.image.size.z > 1 && layout.layers * layout.frames > 1)
        return "DDS has no arrays of volumes. Pick one with --frame or --layer, or write KTX 2.";
    return textureObjection(layout);
}

}  // namespace

Format ddsFormat() {
    return {
        .name = "DDS",
        .extensions = {"dds"},
        .recognises = [](const SharedFile&, std::string_view head) { return head.starts_with("DDS "); },
        .open = openDds,
        .writer = Writer{.extensions = {"dds"},
                         .holdsType = [](ScalarType type) { return bytesOf(type) <= 4; },
                         .objection = ddsObjection,
                         .write = writeDds,
                         .holdsFacesAndLevels = true,
                         .colours = Writer::Colours::ByType},
    };
}

}  // namespace texelscope
