#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace texelscope {

/// The block compressions that a texture unit of NVIDIA's decodes by itself.
enum class NativeBlocks : std::uint8_t { None, Bc1, Bc2, Bc3, Bc4, Bc5, Bc6h, Bc7 };

/// The CIE x and y of red, green, blue and white.
using Primaries = std::array<float, 8>;

/// A field of a picture's header that a writer can store again byte for byte, such as an OpenEXR attribute.
struct HeaderField {
    std::string name;
    /// Such as "OpenEXR/box2i", "PNG/gAMA" or "ICC".
    std::string type;
    std::string bytes;
};

/// What a file says about the meaning of its numbers to a graphics API. None of it changes a value.
struct Encoding {
    /// The file's own name for its texel format. Empty if it has none.
    std::string name;
    NativeBlocks blocks = NativeBlocks::None;
    /// For BC4, BC5 and BC6H.
    bool signedBlocks = false;
    /// The texels were unpacked or decompressed, so they are not as the file holds them.
    bool decoded = false;
    /// Its integers stand for 0 to 1, or −1 to 1.
    bool normalised = false;
    /// Its colour is encoded as sRGB, which a texture unit undoes before it filters.
    bool srgb = false;
    /// Its colour is in proportion to light, so a screen needs it encoded as sRGB.
    bool linearLight = false;
    bool premultiplied = false;
    /// Set where they are not those of Rec. 709 and sRGB.
    std::optional<Primaries> primaries;
    /// Where each channel is in the named texel format, as letters of "rgba01". Empty if they are in order.
    std::string swizzle;
    std::vector<HeaderField> fields;
};

/// Between light and its sRGB encoding, both from 0 to 1.
inline double srgbDecoded(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

inline double srgbEncoded(double light) {
    return light <= 0.0031308 ? light * 12.92 : (1.055 * std::pow(light, 1 / 2.4)) - 0.055;
}

}  // namespace texelscope
