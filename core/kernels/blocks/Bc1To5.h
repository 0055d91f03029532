#pragma once

#include "core/kernels/blocks/Block.h"
#include <algorithm>

namespace texelscope {

/// A value between two endpoints. The specification gives it as a fraction, and this rounds to the nearest
/// integer.
constexpr int stepBetween(int from, int to, int step, int steps) {
    const int sum = (from * (steps - step)) + (to * step);
    return (sum + (sum < 0 ? -steps / 2 : steps / 2)) / steps;
}

constexpr DecodedTexel colourOf565(int packed) {
    return {widenedToByte(packed >> 11, 5), widenedToByte((packed >> 5) & 63, 6),
            widenedToByte(packed & 31, 5), 255};
}

/// Decodes a block's colours. Only BC1 has the mode of three colours and black.
HOST_DEVICE inline void decodeColours(Bytes block, bool isBc1, int alphaOfBlack, DecodedBlock& out) {
    BitReader bits(block);
    const int first = bits.take(16);
    const int second = bits.take(16);
    const bool threeColours = isBc1 && first <= second;
    std::array<DecodedTexel, 4> palette{colourOf565(first), colourOf565(second)};
    for (std::size_t channel = 0; channel < 4; ++channel) {
        palette[2][channel] = stepBetween(palette[0][channel], palette[1][channel], 1, threeColours ? 2 : 3);
        palette[3][channel] = stepBetween(palette[0][channel], palette[1][channel], 2, 3);
    }
    if (threeColours) palette[3] = {0, 0, 0, alphaOfBlack};
    for (DecodedTexel& texel : out) texel = palette[bits.take(2)];
}

/// Decodes one channel from the 8 bytes that BC3, BC4 and BC5 give it.
HOST_DEVICE inline void decodeRamp(Bytes block, bool isSigned, std::size_t channel, DecodedBlock& out) {
    BitReader bits(block);
    const auto endpoint = [&] { return isSigned ? signExtended(bits.take(8), 8) : bits.take(8); };
    const int first = endpoint();
    const int second = endpoint();
    const int steps = first > second ? 7 : 5;
    // Both -128 and -127 stand for -1.
    std::array<int, 8> palette{std::max(first, -127), std::max(second, -127), 0, 0, 0, 0,
                               isSigned ? -127 : 0,   isSigned ? 127 : 255};
    for (int step = 1; step < steps; ++step)
        palette[step + 1] = stepBetween(palette[0], palette[1], step, steps);
    for (DecodedTexel& texel : out) texel[channel] = palette[bits.take(3)];
}

HOST_DEVICE inline void decodeBc1(Bytes block, BlockVariant variant, DecodedBlock& out) {
    decodeColours(block, true, variant.opaque ? 255 : 0, out);
}

HOST_DEVICE inline void decodeBc2(Bytes block, BlockVariant /*variant*/, DecodedBlock& out) {
    decodeColours(block.last(8), false, 0, out);
    BitReader alphas(block.first(8));
    for (DecodedTexel& texel : out) texel[3] = widenedToByte(alphas.take(4), 4);
}

HOST_DEVICE inline void decodeBc3(Bytes block, BlockVariant /*variant*/, DecodedBlock& out) {
    decodeColours(block.last(8), false, 0, out);
    decodeRamp(block.first(8), false, 3, out);
}

HOST_DEVICE inline void decodeBc4(Bytes block, BlockVariant variant, DecodedBlock& out) {
    decodeRamp(block, variant.isSigned, 0, out);
}

HOST_DEVICE inline void decodeBc5(Bytes block, BlockVariant variant, DecodedBlock& out) {
    decodeRamp(block.first(8), variant.isSigned, 0, out);
    decodeRamp(block.last(8), variant.isSigned, 1, out);
}

}  // namespace texelscope
