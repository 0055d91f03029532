#pragma once

#include "core/kernels/blocks/Block.h"
#include <string_view>

namespace texelscope {

// What BC6H and BC7 share: the shapes that split a block into subsets, and the weights between two endpoints.

struct Partition {
    constexpr int subsetOf(int texel) const { return static_cast<int>((subsets >> (2 * texel)) & 3U); }
    constexpr bool isAnchor(int texel) const { return ((anchors >> texel) & 1U) != 0; }
    /// The stored width of a texel's index. That of an anchor has a leading 0, which is not stored.
    constexpr int indexBits(int texel, int bits) const { return bits - (isAnchor(texel) ? 1 : 0); }

    /// Two bits for each texel, with the first texel lowest.
    std::uint32_t subsets = 0;
    /// One bit for each texel. Each subset has one anchor.
    std::uint32_t anchors = 1;
};

inline constexpr int shapeCount = 64;

/// The partitions into two subsets, and then those into three.
constexpr std::array<std::array<Partition, shapeCount>, 2> listPartitions() {
    constexpr std::array<std::uint16_t, shapeCount> twoSubsets{
        0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80,
        0xe800, 0xffe8, 0xff00, 0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310,
        0x3100, 0x8cce, 0x088c, 0x3110, 0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c, 0xaaaa,
        0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696, 0xa55a, 0x73ce, 0x13c8, 0x324c, 0x3bdc,
        0x6996, 0xc33c, 0x9966, 0x0660, 0x0272, 0x04e4, 0x4e40, 0x2720, 0xc936, 0x936c, 0x39c6,
        0x639c, 0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22};
    constexpr std::array<std::uint32_t, shapeCount> threeSubsets{
        0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
        0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
        0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
        0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
        0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
        0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
        0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
        0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254};
    // The anchor of a subset in each shape, as one hexadecimal digit.
    constexpr std::string_view secondOfTwo =
        "fffffffffffffffff282288f28228822ff6828ff28222ff66268ff22fffff22f";
    constexpr std::string_view secondOfThree =
        "33ff83ff88666533338f336a588685ff8f356a8ff3f5ffff3f55585a5a8dfc33";
    constexpr std::string_view thirdOfThree =
        "f883ff38fffffff8f8f3f8f83f6affa8f3faa89a6f8f3668f3ffffffffff3ff8";
    const auto anchorBit = [](char digit) { return 1U << (digit <= '9' ? digit - '0' : digit - 'a' + 10); };

    std::array<std::array<Partition, shapeCount>, 2> all{};
    for (int shape = 0; shape < shapeCount; ++shape) {
        for (unsigned texel = 0; texel < 16; ++texel)
            all[0][shape].subsets |= ((twoSubsets[shape] >> texel) & 1U) << (2 * texel);
        all[0][shape].anchors |= anchorBit(secondOfTwo[shape]);
        all[1][shape] = {threeSubsets[shape],
                         1U | anchorBit(secondOfThree[shape]) | anchorBit(thirdOfThree[shape])};
    }
    return all;
}

/// The partition of a block into one, two or three subsets, in one of the shapes.
HOST_DEVICE inline Partition partitionOf(int subsets, int shape) {
    static constexpr auto all = listPartitions();
    return subsets > 1 ? all[subsets - 2][shape] : Partition();
}

/// The interpolation weight, in 64ths, of an index of 2, 3 or 4 bits.
HOST_DEVICE inline int weightOfIndex(int index, int bits) {
    static constexpr std::array<std::uint8_t, 32> weights{0,  0,  0,  0,  0,  21, 43, 64, 0,  9,  18,
                                                          27, 37, 46, 55, 64, 0,  4,  9,  13, 17, 21,
                                                          26, 30, 34, 38, 43, 47, 51, 55, 60, 64};
    return weights[(1 << bits) + index];
}

constexpr int blended64(int from, int to, int weight) {
    return ((from * (64 - weight)) + (to * weight) + 32) >> 6;
}

using BlockIndices = std::array<int, 16>;
/// Two endpoints for each subset.
using BlockEndpoints = std::array<DecodedTexel, 6>;

HOST_DEVICE inline BlockIndices takeIndices(BitReader& bits, const Partition& partition, int width) {
    BlockIndices indices{};
    for (int texel = 0; texel < 16; ++texel) indices[texel] = bits.take(partition.indexBits(texel, width));
    return indices;
}

HOST_DEVICE inline void putIndices(BitWriter& bits, const Partition& partition, int width,
                                   const BlockIndices& indices) {
    for (int texel = 0; texel < 16; ++texel) bits.put(indices[texel], partition.indexBits(texel, width));
}

/// Reverses each subset whose anchor's index has its highest bit set, which changes no texel. The indices are
/// those of the channels from `first` up to `end`.
HOST_DEVICE inline void clearAnchorBits(const Partition& partition, int width, int first, int end,
                                        BlockEndpoints& endpoints, BlockIndices& indices) {
    unsigned reversed = 0;
    for (int texel = 0; texel < 16; ++texel)
        if (partition.isAnchor(texel) && indices[texel] >> (width - 1) != 0)
            reversed |= 1U << partition.subsetOf(texel);
    for (int texel = 0; texel < 16; ++texel)
        if (((reversed >> partition.subsetOf(texel)) & 1U) != 0) indices[texel] ^= (1 << width) - 1;
    for (int from = 0; reversed != 0; from += 2, reversed >>= 1U)
        for (int channel = first; channel < end && (reversed & 1U) != 0; ++channel)
            std::swap(endpoints[from][channel], endpoints[from + 1][channel]);
}

}  // namespace texelscope
