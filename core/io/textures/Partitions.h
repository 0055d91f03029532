#pragma once

#include <array>
#include <cstdint>

// What BC6H and BC7 share: the shapes that split a block into subsets, and the weights between two endpoints.

namespace texelscope {

class Partition {
public:
    /// The partition of a block into one, two or three subsets, in one of 64 shapes.
    Partition(int subsets, int shape);

    int subsetOf(int texel) const { return static_cast<int>((m_subsets >> (2 * texel)) & 3U); }

    /// The stored width of a texel's index. The first index of each subset has a leading 0, which is not
    /// stored.
    int indexBits(int texel, int bits) const { return bits - static_cast<int>((m_anchors >> texel) & 1U); }

private:
    std::uint32_t m_subsets = 0;
    std::uint32_t m_anchors = 1;
};

/// The interpolation weight, in 64ths, of an index of 2, 3 or 4 bits.
constexpr int weightOfIndex(int index, int bits) {
    constexpr std::array<std::uint8_t, 32> weights{0,  0,  0,  0,  0,  21, 43, 64, 0,  9,  18,
                                                   27, 37, 46, 55, 64, 0,  4,  9,  13, 17, 21,
                                                   26, 30, 34, 38, 43, 47, 51, 55, 60, 64};
    return weights[(1 << bits) + index];
}

constexpr int blended64(int from, int to, int weight) {
    return ((from * (64 - weight)) + (to * weight) + 32) >> 6;
}

}  // namespace texelscope
