#include "core/io/formats/dds/Dds.h"
#include "core/io/textures/Fields.h"
#include "core/io/textures/FormatNames.h"
#include "core/io/textures/RareFormats.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

// The FourCCs and the masks with which Direct3D 9 and the tools of its time describe texels.

namespace texelscope {
namespace {

struct DdsCode {
    std::string_view letters;
    std::string_view name;
    /// The positions of red, green and blue. Normal maps move one of them to BC3's more precise alpha.
    std::string_view swizzle;
};

/// The first code of a format is the one that is written.
constexpr auto ddsCodes = std::to_array<DdsCode>(
    {{"DXT1", "BC1_UNORM"},         {"DXT3", "BC2_UNORM"},           {"DXT2", "BC2_UNORM"},
     {"DXT5", "BC3_UNORM"},         {"DXT4", "BC3_UNORM"},           {"RXGB", "BC3_UNORM", "agb"},
     {"xGBR", "BC3_UNORM", "agb"},  {"RxBG", "BC3_UNORM", "rab"},    {"RBxG", "BC3_UNORM", "rag"},
     {"xRBG", "BC3_UNORM", "gab"},  {"RGxB", "BC3_UNORM", "rga"},    {"xGxR", "BC3_UNORM", "ag"},
     {"A2D5", "BC3_UNORM", "ag"},   {"ATI1", "BC4_UNORM"},           {"BC4U", "BC4_UNORM"},
     {"BC4S", "BC4_SNORM"},         {"ATI2", "BC5_UNORM"},           {"A2XY", "BC5_UNORM"},
     {"BC5U", "BC5_UNORM"},         {"BC5S", "BC5_SNORM"},           {"BC6H", "BC6H_UF16"},
     {"BC7L", "BC7_UNORM"},         {{"BC7\0", 4}, "BC7_UNORM"},     {"RGBG", "R8G8_B8G8_UNORM"},
     {"GRGB", "G8R8_G8B8_UNORM"},   {"ETC2", "ETC2_R8G8B8_UNORM"},   {"ETC1", "ETC2_R8G8B8_UNORM"},
     {"ETC ", "ETC2_R8G8B8_UNORM"}, {"ETCA", "ETC2_R8G8B8A8_UNORM"}, {"ETCP", "ETC2_R8G8B8A1_UNORM"}});

std::string_view lettersOf(const FourCc& code) {
    return {code.data(), code.size()};
}

const DdsCode* findDdsCode(const FourCc& code) {
    const auto* const found = std::ranges::find(ddsCodes, lettersOf(code), &DdsCode::letters);
    return found == ddsCodes.end() ? nullptr : found;
}

std::string nameFromCode(const FourCc& code) {
    if (const DdsCode* const known = findDdsCode(code)) return std::string(known->name);
    const auto number = std::bit_cast<std::uint32_t>(code);
    return number < 256 ? direct3d9FormatName(number) : fmt::format("FourCC \"{}\"", lettersOf(code));
}

/// Corrects the wrong masks that well-known writers produce.
DdsPixelFormat withTrueMasks(const DdsHeader& header) {
    DdsPixelFormat pixels = header.pixels;
    auto& [red, green, blue, alpha] = pixels.masks;
    const auto has = [&](std::uint32_t flags) { return (pixels.flags & flags) != 0; };
    if (pixels.flags != 0 && !has(dds::hasAlpha | dds::alphaOnly | dds::bumps)) alpha = 0;
    if (has(dds::alphaOnly) && !has(dds::rgb | dds::luminance) && pixels.bits == 8)
        pixels.masks = {0, 0, 0, 0xff};
    if (has(dds::luminance) && pixels.bits <= 16 && (red == 0 || red > 0xffff))
        pixels.masks = {pixels.bits == 16 && alpha == 0 ? 0xffffU : 0xffU, 0, 0, alpha == 0 ? 0 : 0xff00U};
    if (has(dds::luminance)) green = blue = 0;
    // D3DX, and DirectXTex after it, describe R10G10B10A2 with red and blue exchanged. NVIDIA's tools do not.
    if (has(dds::rgb) && red == 0x3ff00000 && blue == 0x3ff && lettersOf(header.reserved[9]) != "NVTT")
        std::swap(red, blue);
    return pixels;
}

std::string nameFromMasks(const DdsPixelFormat& pixels) {
    const auto has = [&](std::uint32_t flags) { return (pixels.flags & flags) != 0; };
    if (has(dds::yuv)) return "YUV";
    if (pixels.masks[0] == ~0U) return "R32_FLOAT";
    std::string_view letters = has(dds::luminance) ? "LXXA" : "RGBA";
    if (has(dds::bumpsWithLuminance)) letters = "RGLA";
    std::map<int, std::pair<char, int>> fields;
    for (std::size_t channel = 0; channel < 4; ++channel)
        if (const std::uint32_t mask = pixels.masks.at(channel); mask != 0)
            fields.try_emplace(std::countr_zero(mask), letters[channel], std::popcount(mask));

    // Bumps are signed, but not their luminance, nor the two bits of alpha beside three of them.
    std::string name;
    bool isSigned = has(dds::bumps | dds::bumpsWithLuminance);
    int next = 0;
    for (const auto& [offset, field] : fields) {
        if (isSigned && (field.first == 'L' || field == std::pair('A', 2))) {
            name += "_SNORM_";
            isSigned = false;
        }
        if (offset != next) name += fmt::format("X{}", offset - next);
        name += fmt::format("{}{}", field.first, field.second);
        next = offset + field.second;
    }
    // Some writers give 8 bits as the size of grey and alpha together, so the masks may reach further.
    if (const auto bits = static_cast<int>(std::min(pixels.bits, 64U)); bits > next)
        name += fmt::format("X{}", bits - next);
    return fields.empty() ? "one without masks" : name + (isSigned ? "_SNORM" : "_UNORM");
}

TexelFormat formatFromCode(const DdsHeader& header, const std::string& name) {
    TexelFormat format = texelFormatNamed(name);
    const std::string_view letters = lettersOf(header.pixels.code);
    format.encoding.premultiplied = letters == "DXT2" || letters == "DXT4";
    if (!name.starts_with("BC3")) return format;
    // ATI's and NVIDIA's tools write DXT5, with a second FourCC in place of the number of bits.
    for (const FourCc& code : {header.pixels.code, std::bit_cast<FourCc>(header.pixels.bits)})
        if (const DdsCode* const known = findDdsCode(code); known != nullptr && !known->swizzle.empty())
            return swizzled(format, known->swizzle);
    for (const auto& [mark, colours] : {std::pair("YCG1", Bc3Colours::YCoCg),
                                        {"YCG2", Bc3Colours::ScaledYCoCg},
                                        {"AEXP", Bc3Colours::AlphaExponent}})
        if (lettersOf(header.reserved[0]) == "GIMP" && lettersOf(header.reserved[3]) == mark)
            return withBc3Colours(format, colours);
    return format;
}

std::optional<DdsPixelFormat> pixelFormatOfMasks(const std::string& name) {
    const std::vector<Field> fields = parseFields(name);
    if (fields.empty() || name.find("SRGB") != std::string::npos) return std::nullopt;
    DdsPixelFormat pixels{.bits = static_cast<std::uint32_t>(fields.back().offset + fields.back().bits)};
    for (const Field& field : fields) {
        if (field.letter == 'X') continue;
        const std::size_t channel = std::string_view("RGBA").find(field.letter == 'L' ? 'R' : field.letter);
        // Readers disagree on what masks of 10 bits mean.
        if (field.kind != FieldKind::Unorm || pixels.bits > 32 || field.bits == 10 || field.bits == 32 ||
            channel > 3)
            return std::nullopt;
        pixels.masks.at(channel) = ((1U << field.bits) - 1) << field.offset;
        const std::uint32_t colour = field.letter == 'L' ? dds::luminance : dds::rgb;
        pixels.flags |= field.letter == 'A' ? dds::hasAlpha : colour;
    }
    return pixels;
}

}  // namespace

bool usesCode(const DdsPixelFormat& pixels) {
    const bool hasMasks = pixels.bits != 0 && pixels.masks != std::array<std::uint32_t, 4>{};
    return pixels.code != FourCc{} && ((pixels.flags & dds::hasCode) != 0 || !hasMasks);
}

TexelFormat legacyTexelFormat(const DdsHeader& header) {
    const bool hasCode = usesCode(header.pixels);
    std::string name = hasCode ? nameFromCode(header.pixels.code) : nameFromMasks(withTrueMasks(header));
    constexpr std::uint32_t nvidiaSrgb = 0x40000000;
    if ((header.pixels.flags & nvidiaSrgb) != 0 && lettersOf(header.reserved[9]) == "NVTT" &&
        dxgiFormatLike(name + "_SRGB"))
        name += "_SRGB";
    return hasCode ? formatFromCode(header, name) : texelFormatNamed(name);
}

std::optional<DdsPixelFormat> legacyPixelFormat(const std::string& name, const std::string& swizzle) {
    for (const DdsCode& code : ddsCodes) {
        if (code.swizzle != swizzle ||
            canonicalFormatName(std::string(code.name)) != canonicalFormatName(name))
            continue;
        DdsPixelFormat pixels{.flags = dds::hasCode};
        std::ranges::copy(code.letters, pixels.code.begin());
        return pixels;
    }
    return swizzle.empty() ? pixelFormatOfMasks(name) : std::nullopt;
}

}  // namespace texelscope
