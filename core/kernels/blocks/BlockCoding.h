#pragma once

#include "core/base/HostBuffer.h"
#include "core/data/Encoding.h"
#include "core/data/Layout.h"
#include "core/kernels/filters/Footprint.h"

namespace texelscope {

/// The geometry of an operation between texels and their compressed blocks. An image of blocks has one texel
/// for each block, whose channels are the block's words of 32 bits.
struct BlockGrid {
    /// The blocks that hold some texels.
    constexpr Region blocksOver(const Region& texels) const {
        Region blocks;
        for (int axis = 0; axis < 3; ++axis) {
            blocks.begin[axis] = (texels.begin[axis] + offset[axis]) / block[axis];
            blocks.end[axis] = divideRoundingUp(texels.end[axis] + offset[axis], block[axis]);
        }
        return blocks;
    }
    /// The texels of some blocks, which may reach beyond the image.
    constexpr Region texelsOf(const Region& blocks) const {
        return {(blocks.begin * block) - offset, (blocks.end * block) - offset};
    }

    Footprint footprint() const {
        return Footprint::mapped(
            [*this](const Region& region) { return decodes ? blocksOver(region) : texelsOf(region); },
            Address::Clamp);
    }
    void moveTo(const Region& input, const Region& result) {
        if (decodes) offset = result.begin - (input.begin * block);
    }

    /// Whether the operation makes texels of blocks, and not blocks of texels.
    bool decodes = false;
    Index3 block{4, 4, 1};
    /// The place of the first texel in the first block, which is not 0 in a brick.
    Index3 offset;
};

/// Encodes or decodes BCn. The texels are bytes, or halves for BC6H. Channels that they lack are 0, and alpha
/// is opaque.
struct BlockCoding : BlockGrid {
    NativeBlocks codec = NativeBlocks::Bc7;
    bool isSigned = false;
    bool isThorough = false;
};

/// Encodes or decodes with a library that only runs on the host.
struct LibraryBlockCoding : BlockGrid {
    /// Converts between the texels of a box that starts at a block's corner, and all the blocks that it
    /// touches.
    std::function<void(const ImageShape& texels, Bytes from, WritableBytes to)> convert;
};

/// Calls `visitor.operator()<Codec>()` for a codec that has an encoder.
template <class Visitor>
void visitCodec(NativeBlocks codec, const Visitor& visitor) {
    switch (codec) {
    case NativeBlocks::Bc1: return visitor.template operator()<NativeBlocks::Bc1>();
    case NativeBlocks::Bc3: return visitor.template operator()<NativeBlocks::Bc3>();
    case NativeBlocks::Bc4: return visitor.template operator()<NativeBlocks::Bc4>();
    case NativeBlocks::Bc5: return visitor.template operator()<NativeBlocks::Bc5>();
    case NativeBlocks::Bc6h: return visitor.template operator()<NativeBlocks::Bc6h>();
    default: return visitor.template operator()<NativeBlocks::Bc7>();
    }
}

}  // namespace texelscope
