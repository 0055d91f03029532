#include "core/io/textures/Blocks.h"

#include <algorithm>

namespace texelscope {
namespace {

/// Eight bytes as one big-endian number. Its texels go column by column.
class EtcWord {
public:
    explicit EtcWord(Bytes block) {
        for (const std::byte byte : block) m_bits = (m_bits << 8U) | static_cast<std::uint64_t>(byte);
    }

    int field(int highest, int lowest) const {
        return static_cast<int>((m_bits >> lowest) & ((1U << (highest - lowest + 1)) - 1));
    }
    int bit(int place) const { return field(place, place); }

    /// Several fields, the most significant first, as one number widened to a byte.
    int colour(std::initializer_list<std::pair<int, int>> fields) const {
        int value = 0;
        int width = 0;
        for (const auto& [highest, lowest] : fields) {
            value = (value << (highest - lowest + 1)) | field(highest, lowest);
            width += highest - lowest + 1;
        }
        return widenedToByte(value, width);
    }

    static int columnOrder(int texel) { return (texel % 4 * 4) + (texel / 4); }
    int indexOf(int texel) const { return (2 * bit(16 + columnOrder(texel))) + bit(columnOrder(texel)); }

private:
    std::uint64_t m_bits = 0;
};

DecodedTexel brightened(const DecodedTexel& colour, int by) {
    return {std::clamp(colour[0] + by, 0, 255), std::clamp(colour[1] + by, 0, 255),
            std::clamp(colour[2] + by, 0, 255), 255};
}

constexpr std::array etcDistances{3, 6, 11, 16, 23, 32, 41, 64};

void unpackT(const EtcWord& word, EtcBlock& block) {
    const DecodedTexel alone{word.colour({{60, 59}, {57, 56}}), word.colour({{55, 52}}),
                             word.colour({{51, 48}}), 255};
    const DecodedTexel middle{word.colour({{47, 44}}), word.colour({{43, 40}}), word.colour({{39, 36}}), 255};
    const int distance = etcDistances[(2 * word.field(35, 34)) + word.bit(32)];
    block.mode = EtcBlock::Mode::T;
    block.colours = {alone, middle};
    block.palettes[0] = {alone, brightened(middle, distance), middle, brightened(middle, -distance)};
}

void unpackH(const EtcWord& word, EtcBlock& block) {
    const DecodedTexel first{word.colour({{62, 59}}), word.colour({{58, 56}, {52, 52}}),
                             word.colour({{51, 51}, {49, 47}})};
    const DecodedTexel second{word.colour({{46, 43}}), word.colour({{42, 39}}), word.colour({{38, 35}})};
    const int distance = etcDistances[(4 * word.bit(34)) + (2 * word.bit(32)) + (first >= second ? 1 : 0)];
    block.mode = EtcBlock::Mode::H;
    block.colours = {first, second};
    block.palettes[0] = {brightened(first, distance), brightened(first, -distance),
                         brightened(second, distance), brightened(second, -distance)};
}

void unpackHalves(const EtcWord& word, bool differential, bool opaque, EtcBlock& block) {
    constexpr std::array<std::pair<int, int>, 8> modifiers{
        {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}};
    block.mode = differential ? EtcBlock::Mode::Differential : EtcBlock::Mode::Individual;
    for (int half = 0; half < 2; ++half) {
        DecodedTexel& base = block.colours[half];
        for (int channel = 0; channel < 3; ++channel) {
            const int top = 63 - (8 * channel);
            base[channel] = differential
                                ? widenedToByte(word.field(top, top - 4) +
                                                    (half * signExtended(word.field(top - 5, top - 7), 3)),
                                                5)
                                : word.colour({{top - (4 * half), top - (4 * half) - 3}});
        }
        const auto [small, large] = modifiers[word.field(39 - (3 * half), 37 - (3 * half))];
        block.palettes[half] = {brightened(base, opaque ? small : 0), brightened(base, large),
                                brightened(base, -small), brightened(base, -large)};
    }
    for (int texel = 0; texel < 16; ++texel)
        block.halves[texel] = word.bit(32) == 1 ? texel / 8 : texel % 4 / 2;
}

void unpackPlanar(const EtcWord& word, EtcBlock& block) {
    block.mode = EtcBlock::Mode::Planar;
    block.colours = {{{word.colour({{62, 57}}), word.colour({{56, 56}, {54, 49}}),
                       word.colour({{48, 48}, {44, 43}, {41, 39}})},
                      {word.colour({{38, 34}, {32, 32}}), word.colour({{31, 25}}), word.colour({{24, 19}})},
                      {word.colour({{18, 13}}), word.colour({{12, 6}}), word.colour({{5, 0}})}}};
}

void decodeEtcColours(const EtcBlock& block, DecodedBlock& out) {
    const auto& [origin, right, below] = block.colours;
    for (int texel = 0; texel < 16; ++texel) {
        if (block.mode != EtcBlock::Mode::Planar) {
            out[texel] = block.palettes[block.halves[texel]][block.indices[texel]];
            continue;
        }
        for (int channel = 0; channel < 3; ++channel)
            out[texel][channel] =
                ((texel % 4 * (right[channel] - origin[channel])) +
                 (texel / 4 * (below[channel] - origin[channel])) + (4 * origin[channel]) + 2) >>
                2;
        out[texel] = brightened(out[texel], 0);
    }
}

int eacModifier(const EtcWord& word, int texel) {
    // Half of each row of the modifier table. The other four entries are one less than the negatives of
    // these.
    constexpr std::array<std::array<int, 4>, 16> lower{{{3, 6, 9, 15},
                                                        {3, 7, 10, 13},
                                                        {2, 5, 8, 13},
                                                        {2, 4, 6, 13},
                                                        {3, 6, 8, 12},
                                                        {3, 7, 9, 11},
                                                        {4, 7, 8, 11},
                                                        {3, 5, 8, 11},
                                                        {2, 6, 8, 10},
                                                        {2, 5, 8, 10},
                                                        {2, 4, 8, 10},
                                                        {2, 5, 7, 10},
                                                        {3, 4, 7, 10},
                                                        {1, 2, 3, 10},
                                                        {4, 6, 8, 9},
                                                        {3, 5, 7, 9}}};
    const int top = 47 - (3 * EtcWord::columnOrder(texel));
    const int index = word.field(top, top - 2);
    const int magnitude = lower[word.field(51, 48)][index % 4];
    return index < 4 ? -magnitude : magnitude - 1;
}

/// Decodes an EAC block. The 11 bits of a texel are widened to 16 by repeating the highest ones, as the
/// specification says.
void decodeEac11(const EtcWord& word, bool isSigned, int channel, DecodedBlock& out) {
    const int base =
        isSigned ? 8 * std::max(signExtended(word.field(63, 56), 8), -127) : (8 * word.field(63, 56)) + 4;
    const int multiplier = std::max(8 * word.field(55, 52), 1);
    const int highest = isSigned ? 1023 : 2047;
    for (int texel = 0; texel < 16; ++texel) {
        const int value =
            std::clamp(base + (eacModifier(word, texel) * multiplier), isSigned ? -highest : 0, highest);
        out[texel][channel] = (value * 32) + (value / (isSigned ? 32 : 64));
    }
}

}  // namespace

EtcBlock unpackEtc(Bytes block, bool punchThrough) {
    const EtcWord word(block);
    const bool differential = punchThrough || word.bit(33) == 1;
    const bool opaque = !punchThrough || word.bit(33) == 1;
    // A differential colour that overflows in red, green or blue selects one of ETC2's three extra modes.
    const auto overflows = [&](int top) {
        const int sum = word.field(top, top - 4) + signExtended(word.field(top - 5, top - 7), 3);
        return differential && (sum < 0 || sum > 31);
    };
    EtcBlock unpacked;
    if (overflows(63))
        unpackT(word, unpacked);
    else if (overflows(55))
        unpackH(word, unpacked);
    else if (overflows(47))
        unpackPlanar(word, unpacked);
    else
        unpackHalves(word, differential, opaque, unpacked);
    if (!opaque) unpacked.palettes[0][2] = unpacked.palettes[1][2] = {};
    for (int texel = 0; texel < 16; ++texel) unpacked.indices[texel] = word.indexOf(texel);
    return unpacked;
}

void decodeEtc2(Bytes block, BlockVariant /*variant*/, DecodedBlock& out) {
    decodeEtcColours(unpackEtc(block, false), out);
}

void decodeEtc2PunchThrough(Bytes block, BlockVariant /*variant*/, DecodedBlock& out) {
    decodeEtcColours(unpackEtc(block, true), out);
}

void decodeEtc2WithAlpha(Bytes block, BlockVariant variant, DecodedBlock& out) {
    decodeEtc2(block.last(8), variant, out);
    const EtcWord word(block.first(8));
    for (int texel = 0; texel < 16; ++texel)
        out[texel][3] =
            std::clamp(word.field(63, 56) + (eacModifier(word, texel) * word.field(55, 52)), 0, 255);
}

void decodeEacOne(Bytes block, BlockVariant variant, DecodedBlock& out) {
    decodeEac11(EtcWord(block), variant.isSigned, 0, out);
}

void decodeEacTwo(Bytes block, BlockVariant variant, DecodedBlock& out) {
    decodeEac11(EtcWord(block.first(8)), variant.isSigned, 0, out);
    decodeEac11(EtcWord(block.last(8)), variant.isSigned, 1, out);
}

}  // namespace texelscope
