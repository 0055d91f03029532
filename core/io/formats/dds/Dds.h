#pragma once

#include "core/io/Format.h"
#include "core/io/textures/TexelFormat.h"

namespace texelscope {

using FourCc = std::array<char, 4>;

/// How the header of Direct3D 9 describes texels.
struct DdsPixelFormat {
    std::uint32_t size = 32, flags = 0;
    FourCc code{};
    std::uint32_t bits = 0;
    std::array<std::uint32_t, 4> masks{};
};

struct DdsHeader {
    FourCc magic{'D', 'D', 'S', ' '};
    std::uint32_t size = 124, flags = 0, height = 0, width = 0, pitch = 0, depth = 0, levels = 0;
    /// Reserved words, in which some writers leave their signature.
    std::array<FourCc, 11> reserved{};
    DdsPixelFormat pixels;
    std::uint32_t caps = 0, shapeCaps = 0;
    std::array<std::uint32_t, 3> unused{};
};

struct Dx10Header {
    std::uint32_t format = 0, dimension = 0, flags = 0, arraySize = 0, alphaMode = 0;
};

namespace dds {
inline constexpr std::uint32_t hasAlpha = 0x1, alphaOnly = 0x2, hasCode = 0x4, palette = 0x20, rgb = 0x40,
                               yuv = 0x200, luminance = 0x20000, bumpsWithLuminance = 0x40000,
                               bumps = 0x80000;
inline constexpr std::uint32_t depthPresent = 0x800000, mipmapped = 0x400000;
inline constexpr std::uint32_t cube = 0x200, allFaces = 0xfc00, volume = 0x200000;
inline constexpr std::uint32_t dx10Cube = 0x4, dx10Picture = 3, dx10Volume = 4, dx10Premultiplied = 2;
inline constexpr FourCc dx10{'D', 'X', '1', '0'};
inline constexpr std::array<std::string_view, 5> alphaModes{"unknown", "straight", "premultiplied", "opaque",
                                                            "custom"};
}  // namespace dds

/// Whether the FourCC, and not the masks, gives the format. Some writers leave out the flag that says so.
bool usesCode(const DdsPixelFormat& pixels);

/// The format of a header without DX10 or a palette. Throws BadData that names one that is not supported.
TexelFormat legacyTexelFormat(const DdsHeader& header);

/// The legacy pixel format for a named texel format: the inverse of `legacyTexelFormat`. Returns nothing if
/// neither a FourCC nor masks can describe the format.
std::optional<DdsPixelFormat> legacyPixelFormat(const std::string& name, const std::string& swizzle);

Writer ddsWriter();

}  // namespace texelscope
