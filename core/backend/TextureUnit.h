#pragma once

#include "core/base/HostBuffer.h"
#include "core/data/Encoding.h"
#include "core/data/Layout.h"
#include "core/kernels/drawing/Sampler.h"

namespace texelscope {

enum class Coordinates : std::uint8_t { Texel, Normalised };
enum class ReadMode : std::uint8_t { Element, Normalised };
enum class TextureMemory : std::uint8_t { Array, Pitched, Linear };

inline constexpr std::array<std::string_view, 2> coordinateNames{"texel", "normalized"};
inline constexpr std::array<std::string_view, 2> readModeNames{"element", "normalized"};
inline constexpr std::array<std::string_view, 3> textureMemoryNames{"array", "pitched", "linear"};
inline constexpr std::array<std::string_view, 2> mipFilterNames{"nearest", "linear"};

/// Everything that a program can ask of a texture lookup.
struct SamplerState {
    Sampler sampler;
    Coordinates coordinates = Coordinates::Texel;
    ReadMode read = ReadMode::Element;
    TextureMemory memory = TextureMemory::Array;
    /// The level of detail, counted from the image's own level, whose texels are also those of texel
    /// coordinates.
    double lod = 0;
    Interpolation mipFilter = Interpolation::Linear;

    bool operator==(const SamplerState&) const = default;
};

/// A position, or for a cube map a direction.
struct Lookup {
    Real3 at;
    bool isDirection = false;

    bool operator==(const Lookup&) const = default;
};

/// A texture as a CUDA program would make it.
struct TextureSpec {
    /// The layout of one frame and layer. Unless the texture is block-compressed, it has 1, 2 or 4 channels.
    Layout layout;
    TextureMemory memory = TextureMemory::Array;
    NativeBlocks blocks = NativeBlocks::None;
    bool signedBlocks = false;
    bool srgb = false;

    bool operator==(const TextureSpec&) const = default;
};

/// A real texture, and the hardware that samples it.
class TextureUnit {
public:
    TextureUnit() = default;
    TextureUnit(const TextureUnit&) = delete;
    TextureUnit& operator=(const TextureUnit&) = delete;
    virtual ~TextureUnit() = default;

    /// Takes one whole face of one level: its texels, or its blocks.
    virtual void write(const Subresource& subresource, Bytes bytes) = 0;

    /// Samples the texture. `state` must be one that the hardware allows for this texture.
    virtual std::array<double, 4> fetch(const SamplerState& state, const Real3& at) = 0;
};

}  // namespace texelscope
