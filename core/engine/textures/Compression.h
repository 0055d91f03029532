#pragma once

#include "core/data/sources/Mips.h"
#include "core/engine/graph/Filter.h"

namespace texelscope {

/// A block-compressed format that has an encoder.
struct CompressedFormat {
    std::string_view name;
    /// The codec, or None for ASTC.
    NativeBlocks codec = NativeBlocks::None;
    /// The most channels that it holds.
    int channels = 4;
    bool isSigned = false;
};

std::span<const CompressedFormat> compressedFormats();
/// The names of those formats, in their order.
std::span<const std::string_view> compressedFormatNames();
/// The formats as people write them, such as "BC5 signed" and "ASTC 6×6".
std::vector<std::string> compressedFormatTitles();
inline constexpr std::array<std::string_view, 2> qualityNames{"fast", "best"};

/// The arguments of the step `compress`.
struct BlockCompression {
    /// The arguments of a `compress` step. Nothing for any other step.
    static std::optional<BlockCompression> of(const Step& step);
    Step step() const;

    const CompressedFormat& target() const { return compressedFormats()[format]; }
    /// What a dataset's values are taken for.
    TextureContent contentOf(const Dataset& dataset) const;

    /// An index into `compressedFormats`.
    std::size_t format = 0;
    bool isThorough = false;
    std::optional<TextureContent> content;
};

Filter compressFilter();

/// For the result of `compress`, the node of its blocks, and the node of the texels that the encoder was
/// given. Null for any other node.
SharedNode blocksOf(const Node& result);
SharedNode uncompressedOf(const Node& result);

/// The type whose range a picture's colours span. A step's floats still span that of its input.
ScalarType colourTypeOf(const Node& node);

}  // namespace texelscope
