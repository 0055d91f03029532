#pragma once

#include "core/io/textures/TexelFormat.h"

// Texel formats of Direct3D that are neither blocks nor a list of fields.

namespace texelscope {

/// Looks up the formats of texel pairs that share red and blue, of single bits, and of biased colour. Returns
/// nothing for any other name.
std::optional<TexelFormat> rareFormat(std::string_view name);

/// A format of bytes that index 256 colours of RGBA, each followed by an alpha of its own if `withAlpha`.
TexelFormat paletteFormat(const std::string& palette, bool withAlpha);

/// How GIMP and NVIDIA's tools get more precision out of BC3's four channels.
enum class Bc3Colours : std::uint8_t { YCoCg, ScaledYCoCg, AlphaExponent };

/// A format of BC3 whose texels are converted back into RGBA.
TexelFormat withBc3Colours(TexelFormat format, Bc3Colours colours);

}  // namespace texelscope
