#include "core/io/textures/FormatNames.h"

#include "core/base/Text.h"
#include "core/io/textures/TexelFormat.h"

#include <fmt/core.h>

#include <array>
#include <map>

namespace texelscope {
namespace {

using NameTable = std::map<std::uint32_t, std::string>;

/// Builds a table of names. Words take consecutive numbers. `A:B,C` is short for A_B and A_C, and `=N` goes
/// on from N.
NameTable numberedNames(std::string_view words) {
    NameTable table;
    for (std::uint32_t number = 0; const std::string_view word : splitWords(words)) {
        const auto parts = splitAt(word, ":,");
        if (word.starts_with('='))
            number = static_cast<std::uint32_t>(std::stoul(std::string(word.substr(1)), nullptr, 0));
        else if (parts.size() == 1)
            table[number++] = word;
        for (std::size_t index = 1; index < parts.size(); ++index)
            table[number++] = fmt::format("{}_{}", parts[0], parts[index]);
    }
    return table;
}

/// Repeats `pattern` once for each of `subjects`.
std::string forEach(std::string_view subjects, std::string_view pattern) {
    std::string words;
    for (const std::string_view subject : splitWords(subjects))
        words += fmt::format(fmt::runtime(pattern), subject) + ' ';
    return words;
}

std::string lookUp(const NameTable& table, std::uint32_t number, std::string_view api) {
    const auto found = table.find(number);
    return found != table.end() ? found->second : fmt::format("{} format {}", api, number);
}

constexpr std::string_view astcSizes = "4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12";
constexpr std::string_view astcVolumeSizes = "3x3x3 4x3x3 4x4x3 4x4x4 5x4x4 5x5x4 5x5x5 6x5x5 6x6x5 6x6x6";

/// Names a type that is a whole texel by its fields from the highest bits down, with 0 to 3 for the
/// components' letters.
std::string packedGlName(std::uint32_t type) {
    static const NameTable table = numberedNames(
        "=0x8032 {0}3{1}3{2}2_{4}_PACK8 {0}4{1}4{2}4{3}4_{4}_PACK16 {0}5{1}5{2}5{3}1_{4}_PACK16 "
        "{0}8{1}8{2}8{3}8_{4}_PACK32 {0}10{1}10{2}10{3}2_{4}_PACK32 "
        "=0x8362 {0}3{1}3{2}2_{4} {0}5{1}6{2}5_{4}_PACK16 {0}5{1}6{2}5_{4} {0}4{1}4{2}4{3}4_{4} "
        "{0}5{1}5{2}5{3}1_{4} {0}8{1}8{2}8{3}8_{4} {0}10{1}10{2}10{3}2_{4} "
        "=0x84fa S8_UINT_D24_UNORM =0x8c3b R11G11B10_FLOAT =0x8c3e R9G9B9E5_SHAREDEXP =0x8dad "
        "D32_FLOAT_S8X24_UINT");
    return table.contains(type) ? table.at(type) : "";
}

const NameTable& dxgiFormats() {
    static const NameTable table = numberedNames(
        "=1 R32G32B32A32:TYPELESS,FLOAT,UINT,SINT R32G32B32:TYPELESS,FLOAT,UINT,SINT "
        "R16G16B16A16:TYPELESS,FLOAT,UNORM,UINT,SNORM,SINT "
        "R32G32:TYPELESS,FLOAT,UINT,SINT D32_FLOAT_S8X24_TYPELESS D32_FLOAT_S8X24_UINT "
        "R32_FLOAT_X8X24_TYPELESS X32_TYPELESS_G8X24_UINT "
        "R10G10B10A2:TYPELESS,UNORM,UINT R11G11B10_FLOAT R8G8B8A8:TYPELESS,UNORM,UNORM_SRGB,UINT,SNORM,SINT "
        "R16G16:TYPELESS,FLOAT,UNORM,UINT,SNORM,SINT R32_TYPELESS D32_FLOAT R32:FLOAT,UINT,SINT "
        "D24_UNORM_S8_TYPELESS D24_UNORM_S8_UINT "
        "R24_UNORM_X8_TYPELESS X24_TYPELESS_G8_UINT R8G8:TYPELESS,UNORM,UINT,SNORM,SINT R16:TYPELESS,FLOAT "
        "D16_UNORM R16:UNORM,UINT,SNORM,SINT "
        "R8:TYPELESS,UNORM,UINT,SNORM,SINT A8_UNORM R1_UNORM R9G9B9E5_SHAREDEXP R8G8_B8G8_UNORM "
        "G8R8_G8B8_UNORM " +
        forEach("BC1 BC2 BC3", "{}:TYPELESS,UNORM,UNORM_SRGB") +
        forEach("BC4 BC5", "{}:TYPELESS,UNORM,SNORM") +
        "B5G6R5_UNORM B5G5R5A1_UNORM B8G8R8A8_UNORM B8G8R8X8_UNORM R10G10B10_XR_BIAS_A2_UNORM "
        "B8G8R8A8:TYPELESS,UNORM_SRGB B8G8R8X8:TYPELESS,UNORM_SRGB "
        "BC6H:TYPELESS,UF16,SF16 BC7:TYPELESS,UNORM,UNORM_SRGB AYUV Y410 Y416 NV12 P010 P016 420_OPAQUE YUY2 "
        "Y210 Y216 NV11 AI44 IA44 P8 A8P8 "
        "B4G4R4A4_UNORM =133 " +
        forEach(astcSizes, "ASTC_{0}:TYPELESS,UNORM,UNORM_SRGB,SFLOAT") + "=191 A4B4G4R4_UNORM");
    return table;
}

const NameTable& vulkanFormats() {
    static const NameTable table = numberedNames(
        "=1 R4G4_UNORM_PACK8 " +
        forEach("R4G4B4A4 B4G4R4A4 R5G6B5 B5G6R5 R5G5B5A1 B5G5R5A1 A1R5G5B5", "{}_UNORM_PACK16") +
        forEach("R8 R8G8 R8G8B8 B8G8R8 R8G8B8A8 B8G8R8A8", "{}:UNORM,SNORM,USCALED,SSCALED,UINT,SINT,SRGB") +
        forEach("UNORM SNORM USCALED SSCALED UINT SINT SRGB", "A8B8G8R8_{}_PACK32") +
        forEach("UNORM SNORM USCALED SSCALED UINT SINT", "A2R10G10B10_{}_PACK32") +
        forEach("UNORM SNORM USCALED SSCALED UINT SINT", "A2B10G10R10_{}_PACK32") +
        forEach("R16 R16G16 R16G16B16 R16G16B16A16", "{}:UNORM,SNORM,USCALED,SSCALED,UINT,SINT,SFLOAT") +
        forEach("R32 R32G32 R32G32B32 R32G32B32A32 R64 R64G64 R64G64B64 R64G64B64A64",
                "{}:UINT,SINT,SFLOAT") +
        "B10G11R11_UFLOAT_PACK32 E5B9G9R9_UFLOAT_PACK32 D16_UNORM X8_D24_UNORM_PACK32 D32_SFLOAT S8_UINT "
        "D16_UNORM_S8X8_UINT S8_UINT_D24_UNORM "
        "D32_SFLOAT_S8X24_UINT " +
        forEach("BC1_RGB BC1_RGBA BC2 BC3", "{}:UNORM,SRGB") + forEach("BC4 BC5", "{}:UNORM,SNORM") +
        "BC6H:UFLOAT,SFLOAT " + forEach("BC7 ETC2_R8G8B8 ETC2_R8G8B8A1 ETC2_R8G8B8A8", "{}:UNORM,SRGB") +
        forEach("EAC_R11 EAC_R11G11", "{}:UNORM,SNORM") + forEach(astcSizes, "ASTC_{}:UNORM,SRGB") +
        "=1000054000 " +
        forEach("UNORM SRGB", "PVRTC1_2BPP_{0} PVRTC1_4BPP_{0} PVRTC2_2BPP_{0} PVRTC2_4BPP_{0}") +
        "=1000066000 " + forEach(astcSizes, "ASTC_{}_SFLOAT") +
        "=1000156007 X6R10_UNORM X6R10X6G10_UNORM X6R10X6G10X6B10X6A10_UNORM =1000156017 X4R12_UNORM "
        "X4R12X4G12_UNORM X4R12X4G12X4B12X4A12_UNORM " +
        "=1000288000 " + forEach(astcVolumeSizes, "ASTC_{}:UNORM,SRGB,SFLOAT") +
        "=1000340000 A4R4G4B4_UNORM_PACK16 A4B4G4R4_UNORM_PACK16 =1000470000 A1B5G5R5_UNORM_PACK16 A8_UNORM");
    return table;
}

std::optional<NumberedFormat> formatLike(const NameTable& table, const std::string& name) {
    const std::string canonical = canonicalFormatName(name);
    std::optional<NumberedFormat> like;
    for (const auto& [number, own] : table) {
        if (own == name) return NumberedFormat{number, own};
        const bool isVague = own.ends_with("TYPELESS") || own.find("SCALED") != std::string::npos;
        if (!like && !isVague && canonicalFormatName(own) == canonical) like = {number, own};
    }
    return like;
}

}  // namespace

std::string dxgiFormatName(std::uint32_t number) {
    return lookUp(dxgiFormats(), number, "DXGI");
}

std::string direct3d9FormatName(std::uint32_t number) {
    static const NameTable table = numberedNames(
        "=20 " +
        forEach("B8G8R8 B8G8R8A8 B8G8R8X8 B5G6R5 B5G5R5X1 B5G5R5A1 B4G4R4A4 B2G3R3 A8 B2G3R3A8 B4G4R4X4 "
                "R10G10B10A2 R8G8B8A8 R8G8B8X8 R16G16 B10G10R10A2 R16G16B16A16",
                "{}_UNORM") +
        "=50 L8_UNORM L8A8_UNORM L4A4_UNORM =60 R8G8_SNORM R5G5_SNORM_L6_UNORM R8G8_SNORM_L8X8_UNORM "
        "R8G8B8A8_SNORM R16G16_SNORM =67 R10G10B10_SNORM_A2_UNORM =70 D16_UNORM D32_UNORM =75 "
        "S8_UINT_D24_UNORM "
        "=77 X8D24_UNORM =80 D16_UNORM L16_UNORM D32_FLOAT =110 R16G16B16A16_SNORM " +
        forEach("R16 R16G16 R16G16B16A16 R32 R32G32 R32G32B32A32", "{}_FLOAT") + "R8G8_SNORM");
    return lookUp(table, number, "Direct3D 9");
}

std::string vulkanFormatName(std::uint32_t number) {
    return lookUp(vulkanFormats(), number, "Vulkan");
}

std::string glCompressedFormatName(std::uint32_t internalFormat) {
    static const NameTable table = numberedNames(
        "=0x83f0 " + forEach("BC1_RGB BC1_RGBA BC2 BC3", "{}_UNORM") +
        "=0x8c00 PVRTC1:RGB_4BPP,RGB_2BPP,RGBA_4BPP,RGBA_2BPP =0x8c4c " +
        forEach("BC1_RGB BC1_RGBA BC2 BC3", "{}_SRGB") +
        "=0x8a54 PVRTC1:SRGB_2BPP,SRGB_4BPP,SRGBA_2BPP,SRGBA_4BPP =0x9137 PVRTC2:2BPP,4BPP "
        "=0x8c70 BC4:UNORM,SNORM BC5:UNORM,SNORM =0x8d64 ETC2_R8G8B8_UNORM =0x8dbb BC4:UNORM,SNORM "
        "BC5:UNORM,SNORM "
        "=0x8e8c BC7:UNORM,SRGB BC6H:SFLOAT,UFLOAT =0x9270 EAC_R11:UNORM,SNORM EAC_R11G11:UNORM,SNORM " +
        forEach("ETC2_R8G8B8 ETC2_R8G8B8A1 ETC2_R8G8B8A8", "{}:UNORM,SRGB") + "=0x93b0 " +
        forEach(astcSizes, "ASTC_{}_UNORM") + "=0x93c0 " + forEach(astcVolumeSizes, "ASTC_{}_UNORM") +
        "=0x93d0 " + forEach(astcSizes, "ASTC_{}_SRGB") + "=0x93e0 " +
        forEach(astcVolumeSizes, "ASTC_{}_SRGB"));
    return lookUp(table, internalFormat, "OpenGL");
}

std::string glPixelFormatName(std::uint32_t internalFormat, std::uint32_t format, std::uint32_t type) {
    // An i marks the formats whose integers are not normalised.
    static const NameTable components =
        numberedNames("=0x1901 Si D R G B A RGB RGBA L LA =0x80e0 BGR BGRA "
                      "=0x8227 RG RGi =0x84f9 DS =0x8c40 RGB RGB RGBA RGBA LA LA L L "
                      "=0x8d94 Ri Gi Bi Ai RGBi RGBAi BGRi BGRAi");
    static const NameTable scalars =
        numberedNames("=0x1400 S8 U8 S16 U16 S32 U32 F32 =0x140b F16 =0x8d61 F16");
    const std::string packed = packedGlName(type);
    if (!components.contains(format) || (packed.empty() && !scalars.contains(type)))
        return fmt::format("OpenGL format {:#x} of type {:#x}", format, type);

    const bool integers = components.at(format).ends_with('i');
    const std::string letters(trimmed(components.at(format), "i"));
    const bool srgb = (internalFormat >= 0x8c40 && internalFormat <= 0x8c47) || internalFormat == 0x8fbd ||
                      internalFormat == 0x8fbe;
    const char sign = packed.empty() ? scalars.at(type).front() : 'U';
    std::string kind = fmt::format("{}{}", sign, integers ? "INT" : "NORM");
    if (sign == 'F' || srgb) kind = srgb ? "SRGB" : "FLOAT";
    if (!packed.empty()) {
        const std::string four = letters + "XXX";
        return fmt::format(fmt::runtime(packed), four[0], four[1], four[2], four[3], kind);
    }
    std::string name;
    for (const char letter : letters) name += letter + scalars.at(type).substr(1);
    return fmt::format("{}_{}", name, kind);
}

std::optional<NumberedFormat> dxgiFormatLike(const std::string& name) {
    return formatLike(dxgiFormats(), name);
}

std::optional<NumberedFormat> vulkanFormatLike(const std::string& name) {
    return formatLike(vulkanFormats(), name);
}

}  // namespace texelscope
