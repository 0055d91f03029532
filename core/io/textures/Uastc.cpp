#include "core/io/textures/Uastc.h"
#include <algorithm>

namespace texelscope {

namespace {

struct UastcMode {
    /// The prefix code that names the mode, and its length.
    int code, codeBits;
    /// The bits that only help a transcoder to other formats.
    int hintBits;
    int subsets, planes;
    /// The channels that are stored: 2 for grey and alpha, 3 or 4.
    int channels;
    /// A channel of an endpoint has some bits, and above them a digit of this base: 3, 5, or 1 for none.
    int base, endpointBits;
    int indexBits;
};

constexpr std::array<UastcMode, 19> uastcModes{{{0x01, 4, 15, 1, 1, 3, 3, 6, 4},
                                                {0x35, 6, 15, 1, 1, 3, 1, 8, 2},
                                                {0x1d, 5, 15, 2, 1, 3, 1, 4, 3},
                                                {0x03, 5, 15, 3, 1, 3, 3, 2, 2},
                                                {0x13, 5, 15, 2, 1, 3, 5, 3, 2},
                                                {0x0b, 5, 15, 1, 1, 3, 1, 8, 3},
                                                {0x1b, 5, 15, 1, 2, 3, 5, 5, 2},
                                                {0x07, 5, 15, 2, 1, 3, 5, 3, 2},
                                                {0x17, 5, 0, 1, 1, 4, 1, 8, 1},
                                                {0x0f, 5, 23, 2, 1, 4, 1, 4, 2},
                                                {0x02, 3, 17, 1, 1, 4, 3, 4, 4},
                                                {0x00, 2, 17, 1, 2, 4, 3, 4, 2},
                                                {0x06, 3, 17, 1, 1, 4, 3, 6, 3},
                                                {0x1f, 5, 23, 1, 2, 4, 1, 8, 1},
                                                {0x0d, 5, 23, 1, 1, 4, 1, 8, 2},
                                                {0x05, 7, 23, 1, 1, 2, 1, 8, 4},
                                                {0x15, 6, 23, 2, 1, 2, 1, 8, 2},
                                                {0x25, 6, 23, 1, 2, 2, 1, 8, 2},
                                                {0x09, 4, 15, 1, 1, 3, 1, 5, 5}}};

/// A mode's patterns, with two bits for the subset of each texel.
std::span<const std::uint32_t> uastcPatternsOf(int mode) {
    static constexpr std::array<std::uint32_t, 30> ofTwo{
        0x50505050, 0x40404040, 0x01010101, 0x54505040, 0x05151555, 0x55545450, 0x00010515, 0x01051555,
        0x50400000, 0x00000105, 0x55544000, 0x01155555, 0x00000115, 0x00005555, 0x55555500, 0x00555555,
        0x55551501, 0x40545555, 0x00405054, 0x00004050, 0x15050100, 0x50545555, 0x15050501, 0x00404050,
        0x50545455, 0x14141414, 0x55000055, 0x11111111, 0x00550055, 0x05145041};
    static constexpr std::array<std::uint32_t, 11> ofThree{0xa5a50000, 0xaa005555, 0xaa000055, 0x0000aa55,
                                                           0x25252525, 0x94949494, 0x58585858, 0x56560202,
                                                           0x92929292, 0x55aa0055, 0xa05050a0};
    static constexpr std::array<std::uint32_t, 19> ofMode7{
        0x00005500, 0x10101010, 0x00010505, 0x50504000, 0x55005555, 0x04040404, 0x55555040,
        0x50505054, 0x05500005, 0x00005454, 0x15150000, 0x05000005, 0x00005054, 0x55554000,
        0x14555555, 0x01050505, 0x01015555, 0x01051450, 0x00005455};
    if (mode == 3) return ofThree;
    if (mode == 7) return ofMode7;
    return ofTwo;
}

/// The partition of a pattern. A subset's anchor is its first texel.
Partition uastcPartitionOf(std::uint32_t pattern) {
    Partition partition{pattern, 0};
    unsigned seen = 0;
    for (int texel = 0; texel < 16; ++texel) {
        const unsigned subset = 1U << partition.subsetOf(texel);
        if ((seen & subset) == 0) partition.anchors |= 1U << texel;
        seen |= subset;
    }
    return partition;
}

/// The byte for a channel of an endpoint, as ASTC unquantises it. The lowest bit mirrors the value about the
/// middle.
int uastcByteOf(const UastcMode& mode, int digit, int bits) {
    if (mode.base == 1) return widenedToByte(bits, mode.endpointBits);
    const int high = bits >> 1;
    // The tables are indexed by the number of bits, since the modes use each number with only one base.
    const std::array spread{0,
                            0,
                            high * 0x116,
                            (high << 7) | (high << 1) | (high >> 1),
                            (high << 6) | high,
                            (high << 5) | (high >> 3),
                            (high << 4) | (high >> 4)};
    constexpr std::array step{0, 0, 93, 26, 22, 6, 5};
    const int mirror = (bits & 1) * 0x1ff;
    return (mirror & 0x80) |
           ((((digit * step[mode.endpointBits]) + spread[mode.endpointBits]) ^ mirror) >> 2);
}

BlockEndpoints takeUastcEndpoints(BitReader& bits, const UastcMode& mode) {
    const int count = 2 * mode.channels * mode.subsets;
    std::array<int, 18> digits{};
    // Up to five digits of base 3 share a field, or three of base 5.
    const int group = mode.base == 3 ? 5 : 3;
    constexpr std::array tritBits{0, 2, 4, 5, 7, 8};
    for (int first = 0; first < count && mode.base > 1; first += group) {
        const int length = std::min(group, count - first);
        int packed = bits.take(mode.base == 3 ? tritBits[length] : 7);
        for (int index = first; index < first + length; ++index, packed /= mode.base)
            digits[index] = packed % mode.base;
    }
    BlockEndpoints endpoints{};
    endpoints.fill({0, 0, 0, 255});
    for (int index = 0; index < count; ++index)
        endpoints[(index / (2 * mode.channels) * 2) + (index % 2)][index / 2 % mode.channels] =
            uastcByteOf(mode, digits[index], bits.take(mode.endpointBits));
    if (mode.channels == 2)
        for (DecodedTexel& endpoint : endpoints)
            endpoint = {endpoint[0], endpoint[0], endpoint[0], endpoint[1]};
    return endpoints;
}

/// An index's weight in 64ths: its bits repeated to fill six, and one more above the middle.
int uastcWeightOf(int index, int bits) {
    int repeated = 0;
    for (int shift = 6 - bits; shift > -bits; shift -= bits)
        repeated |= shift >= 0 ? index << shift : index >> -shift;
    return repeated + (repeated > 32 ? 1 : 0);
}

}  // namespace

std::optional<UastcBlock> unpackUastc(Bytes block) {
    const auto* const mode = std::ranges::find_if(
        uastcModes, [first = std::to_integer<int>(block.front())](const UastcMode& each) {
            return first % (1 << each.codeBits) == each.code;
        });
    if (mode == uastcModes.end()) return std::nullopt;
    BitReader bits(block);
    bits.take(mode->codeBits + mode->hintBits);
    UastcBlock unpacked{.mode = static_cast<int>(mode - uastcModes.begin()),
                        .subsets = mode->subsets,
                        .indexBits = mode->indexBits};
    if (unpacked.mode == UastcBlock::solidMode) {
        for (int& value : unpacked.endpoints[0]) value = bits.take(8);
        return unpacked;
    }
    if (mode->subsets > 1) {
        const std::span patterns = uastcPatternsOf(unpacked.mode);
        unpacked.pattern = bits.take(mode->subsets == 3 ? 4 : 5);
        if (unpacked.pattern >= std::ssize(patterns)) return std::nullopt;
        unpacked.partition = uastcPartitionOf(patterns[unpacked.pattern]);
    }
    if (mode->planes == 2) unpacked.secondPlane = mode->channels == 2 ? 3 : bits.take(2);
    unpacked.endpoints = takeUastcEndpoints(bits, *mode);
    for (int texel = 0; texel < 16; ++texel)
        for (int plane = 0; plane < mode->planes; ++plane)
            unpacked.indices[plane][texel] = bits.take(unpacked.partition.indexBits(texel, mode->indexBits));
    return unpacked;
}

// Endpoints are widened by repeating their bits even for sRGB, as Khronos's transcoder does when it gives
// RGBA.
void decodeUastc(Bytes block, BlockVariant /*variant*/, DecodedBlock& out) {
    const std::optional<UastcBlock> unpacked = unpackUastc(block);
    if (!unpacked) {
        out.fill({255, 0, 255, 255});
        return;
    }
    for (int texel = 0; texel < 16; ++texel) {
        const int first = 2 * unpacked->partition.subsetOf(texel);
        const std::array weights{uastcWeightOf(unpacked->indices[0][texel], unpacked->indexBits),
                                 uastcWeightOf(unpacked->indices[1][texel], unpacked->indexBits)};
        for (int channel = 0; channel < 4; ++channel)
            out[texel][channel] = blended64(257 * unpacked->endpoints[first][channel],
                                            257 * unpacked->endpoints[first + 1][channel],
                                            weights[channel == unpacked->secondPlane ? 1 : 0]) >>
                                  8;
    }
}

void decodeUastcRrrg(Bytes block, BlockVariant variant, DecodedBlock& out) {
    decodeUastc(block, variant, out);
    for (DecodedTexel& texel : out) texel[1] = texel[3];
}

}  // namespace texelscope
