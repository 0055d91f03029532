#pragma once

#include "core/kernels/blocks/Partitions.h"

namespace texelscope {

/// The widths of a mode's fields, in bits.
struct Bc7Mode {
    constexpr int widthOf(int channel) const { return channel < 3 ? colour : alpha; }
    constexpr int parityBits() const { return parityShare > 0 ? 1 : 0; }
    /// `colourIndexBits` and `alphaIndexBits` depend on a block's selector.
    constexpr int colourIndexBits(bool swapsIndices) const { return swapsIndices ? secondIndex : index; }
    constexpr int alphaIndexBits(bool swapsIndices) const {
        return swapsIndices || secondIndex == 0 ? index : secondIndex;
    }

    int subsets, shape, rotation, selector, colour, alpha;
    /// The number of endpoints that share each extra lowest bit (P-bit), or 0 if the mode has none.
    int parityShare;
    int index, secondIndex;
};

inline constexpr int bc7ModeCount = 8;

HOST_DEVICE inline const Bc7Mode& bc7Mode(int number) {
    static constexpr std::array<Bc7Mode, bc7ModeCount> modes{{
        {3, 4, 0, 0, 4, 0, 1, 3, 0},
        {2, 6, 0, 0, 6, 0, 2, 3, 0},
        {3, 6, 0, 0, 5, 0, 0, 2, 0},
        {2, 6, 0, 0, 7, 0, 1, 2, 0},
        {1, 0, 2, 1, 5, 6, 0, 2, 3},
        {1, 0, 2, 0, 7, 8, 0, 2, 2},
        {1, 0, 0, 0, 7, 7, 1, 4, 0},
        {2, 6, 0, 0, 5, 5, 1, 2, 0},
    }};
    return modes[number];
}

struct Bc7Block {
    /// The mode, or `bc7ModeCount` for the reserved one.
    int mode = 0;
    int shape = 0;
    /// 0, or one more than the channel that has changed places with alpha.
    int rotation = 0;
    bool swapsIndices = false;
    /// The endpoints as bytes, with the channels in their rotated places.
    BlockEndpoints endpoints{};
    BlockIndices colourIndices{};
    /// The indices of the fourth channel. Only modes 4 and 5 store them apart.
    BlockIndices alphaIndices{};
};

HOST_DEVICE inline void takeBc7Endpoints(BitReader& bits, const Bc7Mode& mode, BlockEndpoints& endpoints) {
    const int count = 2 * mode.subsets;
    for (int channel = 0; channel < 4; ++channel)
        for (int index = 0; index < count; ++index)
            endpoints[index][channel] = bits.take(mode.widthOf(channel));

    const int extra = mode.parityBits();
    for (int index = 0, parity = 0; index < count; ++index) {
        if (extra > 0 && index % mode.parityShare == 0) parity = bits.take(1);
        for (int channel = 0; channel < 4; ++channel) {
            int& value = endpoints[index][channel];
            value = mode.widthOf(channel) == 0
                        ? 255
                        : widenedToByte((value << extra) | parity, mode.widthOf(channel) + extra);
        }
    }
}

HOST_DEVICE inline Bc7Block unpackBc7(Bytes bytes) {
    BitReader bits(bytes);
    Bc7Block block;
    while (block.mode < bc7ModeCount && bits.take(1) == 0) ++block.mode;
    if (block.mode == bc7ModeCount) return block;
    const Bc7Mode& mode = bc7Mode(block.mode);
    block.shape = bits.take(mode.shape);
    block.rotation = bits.take(mode.rotation);
    block.swapsIndices = bits.take(mode.selector) != 0;
    takeBc7Endpoints(bits, mode, block.endpoints);
    const Partition partition = partitionOf(mode.subsets, block.shape);
    block.colourIndices = block.alphaIndices = takeIndices(bits, partition, mode.index);
    if (mode.secondIndex > 0)
        (block.swapsIndices ? block.colourIndices : block.alphaIndices) =
            takeIndices(bits, partition, mode.secondIndex);
    return block;
}

/// Packs a block whose mode can store its endpoints.
HOST_DEVICE inline BlockBits packBc7(Bc7Block block) {
    const Bc7Mode& mode = bc7Mode(block.mode);
    const Partition partition = partitionOf(mode.subsets, block.shape);
    const bool swaps = block.swapsIndices;
    clearAnchorBits(partition, mode.colourIndexBits(swaps), 0, mode.secondIndex > 0 ? 3 : 4, block.endpoints,
                    block.colourIndices);
    if (mode.secondIndex > 0)
        clearAnchorBits(partition, mode.alphaIndexBits(swaps), 3, 4, block.endpoints, block.alphaIndices);

    BitWriter bits;
    bits.put(1 << block.mode, block.mode + 1);
    bits.put(block.shape, mode.shape);
    bits.put(block.rotation, mode.rotation);
    bits.put(swaps ? 1 : 0, mode.selector);
    const int count = 2 * mode.subsets;
    for (int channel = 0; channel < 4; ++channel)
        for (int index = 0; index < count; ++index)
            bits.put(block.endpoints[index][channel] >> (8 - mode.widthOf(channel)), mode.widthOf(channel));
    for (int index = 0; index < count && mode.parityShare > 0; index += mode.parityShare)
        bits.put(block.endpoints[index][0] >> (7 - mode.colour), 1);
    putIndices(bits, partition, mode.index, swaps ? block.alphaIndices : block.colourIndices);
    if (mode.secondIndex > 0)
        putIndices(bits, partition, mode.secondIndex, swaps ? block.colourIndices : block.alphaIndices);
    return bits.bits();
}

HOST_DEVICE inline void decodeBc7(Bytes bytes, BlockVariant /*variant*/, DecodedBlock& out) {
    const Bc7Block block = unpackBc7(bytes);
    if (block.mode == bc7ModeCount) {
        out = {};
        return;
    }
    const Bc7Mode& mode = bc7Mode(block.mode);
    const Partition partition = partitionOf(mode.subsets, block.shape);
    for (int texel = 0; texel < 16; ++texel) {
        const int first = 2 * partition.subsetOf(texel);
        const int colour =
            weightOfIndex(block.colourIndices[texel], mode.colourIndexBits(block.swapsIndices));
        const int alpha = weightOfIndex(block.alphaIndices[texel], mode.alphaIndexBits(block.swapsIndices));
        for (int channel = 0; channel < 4; ++channel)
            out[texel][channel] =
                blended64(block.endpoints[first][channel], block.endpoints[first + 1][channel],
                          channel < 3 ? colour : alpha);
        if (block.rotation > 0) std::swap(out[texel][3], out[texel][block.rotation - 1]);
    }
}

}  // namespace texelscope
