#include "core/io/textures/Blocks.h"
#include "core/io/textures/Partitions.h"

#include <bit>

namespace texelscope {
namespace {

/// The widths of a mode's fields, in bits.
struct Bc7Mode {
    int subsets, shape, rotation, selector, colour, alpha;
    /// The number of endpoints that share each extra lowest bit (P-bit), or 0 if the mode has none.
    int parityShare;
    int index, secondIndex;
};

constexpr std::array<Bc7Mode, 8> bc7Modes{{
    {3, 4, 0, 0, 4, 0, 1, 3, 0},
    {2, 6, 0, 0, 6, 0, 2, 3, 0},
    {3, 6, 0, 0, 5, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 2, 0},
    {1, 0, 2, 1, 5, 6, 0, 2, 3},
    {1, 0, 2, 0, 7, 8, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 4, 0},
    {2, 6, 0, 0, 5, 5, 1, 2, 0},
}};

std::array<DecodedTexel, 6> takeBc7Endpoints(BitReader& bits, const Bc7Mode& mode) {
    std::array<DecodedTexel, 6> endpoints{};
    const int count = 2 * mode.subsets;
    const auto widthOf = [&](int channel) { return channel < 3 ? mode.colour : mode.alpha; };
    for (int channel = 0; channel < 4; ++channel)
        for (int index = 0; index < count; ++index) endpoints[index][channel] = bits.take(widthOf(channel));

    const int extra = mode.parityShare > 0 ? 1 : 0;
    for (int index = 0, parity = 0; index < count; ++index) {
        if (extra > 0 && index % mode.parityShare == 0) parity = bits.take(1);
        for (int channel = 0; channel < 4; ++channel) {
            int& value = endpoints[index][channel];
            value = widthOf(channel) == 0
                        ? 255
                        : widenedToByte((value << extra) | parity, widthOf(channel) + extra);
        }
    }
    return endpoints;
}

std::array<int, 16> takeBc7Weights(BitReader& bits, const Partition& partition, int width) {
    std::array<int, 16> weights{};
    for (int texel = 0; texel < 16; ++texel)
        weights[texel] = weightOfIndex(bits.take(partition.indexBits(texel, width)), width);
    return weights;
}

}  // namespace

void decodeBc7(Bytes block, BlockVariant /*variant*/, DecodedBlock& out) {
    const int number = std::countr_zero(static_cast<std::uint8_t>(block.front()));
    if (number >= std::ssize(bc7Modes)) {
        out = {};
        return;
    }
    const Bc7Mode& mode = bc7Modes[number];
    BitReader bits(block);
    bits.take(number + 1);
    const Partition partition(mode.subsets, bits.take(mode.shape));
    const int rotation = bits.take(mode.rotation);
    const bool swapsIndices = bits.take(mode.selector) != 0;
    const std::array<DecodedTexel, 6> endpoints = takeBc7Endpoints(bits, mode);
    std::array<int, 16> colourWeights = takeBc7Weights(bits, partition, mode.index);
    std::array<int, 16> alphaWeights =
        mode.secondIndex > 0 ? takeBc7Weights(bits, partition, mode.secondIndex) : colourWeights;
    if (swapsIndices) std::swap(colourWeights, alphaWeights);

    for (int texel = 0; texel < 16; ++texel) {
        const int first = 2 * partition.subsetOf(texel);
        for (int channel = 0; channel < 4; ++channel)
            out[texel][channel] = blended64(endpoints[first][channel], endpoints[first + 1][channel],
                                            channel < 3 ? colourWeights[texel] : alphaWeights[texel]);
        if (rotation > 0) std::swap(out[texel][3], out[texel][rotation - 1]);
    }
}

}  // namespace texelscope
