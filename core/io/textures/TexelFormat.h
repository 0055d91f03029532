#pragma once

#include "core/data/Dataset.h"

#include <functional>

namespace texelscope {

/// How a texture file packs its texels. An uncompressed format has blocks of one texel.
struct TexelFormat {
    /// Decodes whole blocks that lie side by side into `out`, which is exactly as large as they are.
    using DecodeRow = std::function<void(Bytes blocks, WritableBytes out)>;

    Encoding encoding;
    Index3 blockSize{1, 1, 1};
    std::int64_t blockBytes = 0;
    ScalarType type = ScalarType::UInt8;
    std::vector<std::string> channelNames;
    DecodeRow decode;
    /// Whether the stored bytes mean just what the name and the swizzle say, so another file can take them as
    /// they are.
    bool isAsNamed = true;

    std::int64_t texelBytes() const { return std::ssize(channelNames) * bytesOf(type); }
    Index3 blocksIn(const Index3& size) const {
        return {divideRoundingUp(size.x, blockSize.x), divideRoundingUp(size.y, blockSize.y),
                divideRoundingUp(size.z, blockSize.z)};
    }
};

/// Reads a name in the manner of Direct3D or Vulkan, such as B5G6R5_UNORM, A2B10G10R10_UINT_PACK32, BC7_SRGB
/// or ASTC_6x6_UNORM. Fields go from the lowest bits up, or with PACK from the highest down. Throws BadData,
/// with the name, for a format that is not supported.
TexelFormat texelFormatNamed(const std::string& name);

/// A name that is equal for formats that store the same bits, whichever API named them.
std::string canonicalFormatName(const std::string& name);

/// The format of an encoding's compressed blocks. Nothing if it has none.
std::optional<TexelFormat> blockFormatOf(const Encoding& encoding);

/// The bytes that a graphics API holds for all of a dataset's images: in its own texel format if it has one,
/// and with three channels padded to four where GPUs have no such format.
std::int64_t gpuBytesOf(const Dataset& dataset);

/// A format whose channels are those that `letters` picks from another's, as 1 to 4 of "rgba01". Four letters
/// that only spread one channel as grey or as alpha give that channel alone, under that name.
TexelFormat swizzled(TexelFormat format, std::string_view letters);

}  // namespace texelscope
