#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace texelscope {

/// The block compressions that NVIDIA's texture units decode in hardware.
enum class NativeBlocks : std::uint8_t { None, Bc1, Bc2, Bc3, Bc4, Bc5, Bc6h, Bc7 };

/// How a flat picture covers all directions. A strip has a cube's faces one above the other, as OpenEXR
/// stores them.
enum class EnvironmentMap : std::uint8_t { None, LatitudeLongitude, CubeStrip };

/// The CIE x and y of red, green, blue and white.
using Primaries = std::array<float, 8>;

/// A field of a picture's header that a writer can store again byte for byte, such as an OpenEXR attribute.
struct HeaderField {
    std::string name;
    /// The field's type, such as "OpenEXR/box2i", "PNG/gAMA" or "ICC".
    std::string type;
    std::string bytes;
};

/// How a graphics API should interpret a file's numbers. No member changes a value.
struct Encoding {
    /// The file's own name for its texel format, or empty if it has none.
    std::string name;
    NativeBlocks blocks = NativeBlocks::None;
    /// Whether BC4, BC5 or BC6H blocks are of the signed variant.
    bool signedBlocks = false;
    /// Whether the texels were unpacked or decompressed, so they are not as the file holds them.
    bool decoded = false;
    /// Whether the integers stand for 0 to 1, or for −1 to 1.
    bool normalised = false;
    /// Whether the colour is encoded as sRGB, which a texture unit undoes before it filters.
    bool srgb = false;
    /// Whether the colour is linear light, so a screen needs it encoded as sRGB.
    bool linearLight = false;
    bool premultiplied = false;
    EnvironmentMap environment = EnvironmentMap::None;
    /// The colour primaries, if they are not those of Rec. 709 and sRGB.
    std::optional<Primaries> primaries;
    /// Whether the file gives its primaries, even if they are those of Rec. 709.
    bool statesPrimaries = false;
    /// Where each channel is in the named texel format, as letters of "rgba01". The string is empty if the
    /// channels are in order.
    std::string swizzle;
    std::vector<HeaderField> fields;
};

/// `srgbDecoded` and `srgbEncoded` convert between linear light and its sRGB encoding, both from 0 to 1.
inline double srgbDecoded(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

inline double srgbEncoded(double light) {
    return light <= 0.0031308 ? light * 12.92 : (1.055 * std::pow(light, 1 / 2.4)) - 0.055;
}

}  // namespace texelscope
