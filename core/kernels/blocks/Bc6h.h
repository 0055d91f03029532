#pragma once

#include "core/kernels/blocks/Partitions.h"
#include <algorithm>

namespace texelscope {

struct Bc6hMode {
    struct Bit {
        std::uint8_t endpoint, channel, place;
    };

    constexpr int numberBits() const { return number < 2 ? 2 : 5; }
    constexpr int subsets() const { return widths[2][0] > 0 ? 2 : 1; }
    constexpr int indexBits() const { return subsets() == 2 ? 3 : 4; }
    constexpr int precision() const { return widths[0][0]; }
    /// Whether the other endpoints are stored as their differences from the first.
    constexpr bool storesDifferences() const { return widths[1][0] < precision(); }

    int number = 0;
    int bitCount = 0;
    /// The bits of the endpoints in stored order.
    std::array<Bit, 75> bits{};
    std::array<std::array<int, 3>, 4> widths{};
};

inline constexpr int bc6hModeCount = 14;
/// The modes with two subsets come first.
inline constexpr int bc6hModesOfTwo = 10;

constexpr std::array<Bc6hMode, bc6hModeCount> listBc6hModes() {
    // Each mode's number, with its endpoints' bits in the order in which they are stored. A word is a
    // channel, an endpoint from w to z, and one bit or the first and last of a run, in hexadecimal.
    constexpr std::array<std::pair<int, std::string_view>, bc6hModeCount> layouts{{
        {0, "gy4 by4 bz4 rw09 gw09 bw09 rx04 gz4 gy03 gx04 bz0 gz03 bx04 bz1 by03 ry04 bz2 rz04 bz3"},
        {1, "gy5 gz45 rw06 bz01 by4 gw06 by5 bz2 gy4 bw06 bz3 bz54 rx05 gy03 gx05 gz03 bx05 by03 ry05 rz05"},
        {2, "rw09 gw09 bw09 rx04 rwa gy03 gx03 gwa bz0 gz03 bx03 bwa bz1 by03 ry04 bz2 rz04 bz3"},
        {6, "rw09 gw09 bw09 rx03 rwa gz4 gy03 gx04 gwa gz03 bx03 bwa bz1 by03 ry03 bz0 bz2 rz03 gy4 bz3"},
        {10, "rw09 gw09 bw09 rx03 rwa by4 gy03 gx03 gwa bz0 gz03 bx04 bwa by03 ry03 bz12 rz03 bz43"},
        {14, "rw08 by4 gw08 gy4 bw08 bz4 rx04 gz4 gy03 gx04 bz0 gz03 bx04 bz1 by03 ry04 bz2 rz04 bz3"},
        {18, "rw07 gz4 by4 gw07 bz2 gy4 bw07 bz34 rx05 gy03 gx04 bz0 gz03 bx04 bz1 by03 ry05 rz05"},
        {22, "rw07 bz0 by4 gw07 gy54 bw07 gz5 bz4 rx04 gz4 gy03 gx05 gz03 bx04 bz1 by03 ry04 bz2 rz04 bz3"},
        {26, "rw07 bz1 by4 gw07 by5 gy4 bw07 bz54 rx04 gz4 gy03 gx04 bz0 gz03 bx05 by03 ry04 bz2 rz04 bz3"},
        {30,
         "rw05 gz4 bz01 by4 gw05 gy5 by5 bz2 gy4 bw05 gz5 bz3 bz54 rx05 gy03 gx05 gz03 bx05 by03 ry05 rz05"},
        {3, "rw09 gw09 bw09 rx09 gx09 bx09"},
        {7, "rw09 gw09 bw09 rx08 rwa gx08 gwa bx08 bwa"},
        {11, "rw09 gw09 bw09 rx07 rwba gx07 gwba bx07 bwba"},
        {15, "rw09 gw09 bw09 rx03 rwfa gx03 gwfa bx03 bwfa"},
    }};
    const auto digit = [](char letter) { return letter <= '9' ? letter - '0' : letter - 'a' + 10; };
    std::array<Bc6hMode, bc6hModeCount> modes{};
    for (std::size_t index = 0; index < modes.size(); ++index) {
        Bc6hMode& mode = modes[index];
        mode.number = layouts[index].first;
        const std::string_view layout = layouts[index].second;
        for (std::size_t word = 0, end = 0; word < layout.size(); word = end + 1) {
            end = word + 3 < layout.size() && layout[word + 3] != ' ' ? word + 4 : word + 3;
            const auto channel =
                static_cast<std::uint8_t>((layout[word] != 'r' ? 1 : 0) + (layout[word] == 'b' ? 1 : 0));
            const auto endpoint = static_cast<std::uint8_t>(layout[word + 1] - 'w');
            const int first = digit(layout[word + 2]);
            const int last = digit(layout[end - 1]);
            const int step = last > first ? 1 : -1;
            for (int place = first; place != last + step; place += step)
                mode.bits[mode.bitCount++] = {endpoint, channel, static_cast<std::uint8_t>(place)};
            mode.widths[endpoint][channel] = std::max({mode.widths[endpoint][channel], first + 1, last + 1});
        }
    }
    return modes;
}

/// A mode by its index, which is one less than Direct3D's name for it.
HOST_DEVICE inline const Bc6hMode& bc6hMode(int index) {
    static constexpr auto modes = listBc6hModes();
    return modes[index];
}

struct Bc6hBlock {
    /// The index of the mode, or `bc6hModeCount` for a reserved one.
    int mode = 0;
    int shape = 0;
    /// The endpoints on the scale of 16 bits in which they are blended.
    BlockEndpoints endpoints{};
    BlockIndices indices{};
};

constexpr int unquantisedBc6h(int value, int bits, bool isSigned) {
    const int size = value < 0 ? -value : value;
    const int magnitude = isSigned ? bits - 1 : bits;
    const int full = isSigned ? 15 : 16;
    if (size == 0 || magnitude >= 15) return value;
    return (value < 0 ? -1 : 1) * (size >= (1 << magnitude) - 1
                                       ? (1 << full) - 1
                                       : ((size << full) + (1 << (full - 1))) >> magnitude);
}

/// The bits of the half that a blended value stands for.
constexpr int halfBitsOfBc6h(int value, bool isSigned) {
    if (!isSigned) return (value * 31) >> 6;
    return value < 0 ? ((-value * 31) >> 5) | 0x8000 : (value * 31) >> 5;
}

HOST_DEVICE inline Bc6hBlock unpackBc6h(Bytes bytes, bool isSigned) {
    BitReader bits(bytes);
    int number = bits.take(2);
    if (number > 1) number |= bits.take(3) << 2;
    Bc6hBlock block;
    while (block.mode < bc6hModeCount && bc6hMode(block.mode).number != number) ++block.mode;
    if (block.mode == bc6hModeCount) return block;
    const Bc6hMode& mode = bc6hMode(block.mode);
    BlockEndpoints stored{};
    for (int index = 0; index < mode.bitCount; ++index)
        stored[mode.bits[index].endpoint][mode.bits[index].channel] |= bits.take(1) << mode.bits[index].place;
    for (int index = 0; index < 2 * mode.subsets(); ++index)
        for (int channel = 0; channel < 3; ++channel) {
            int value = stored[index][channel];
            if (index > 0 && mode.storesDifferences())
                value = (stored[0][channel] + signExtended(value, mode.widths[index][channel])) &
                        ((1 << mode.precision()) - 1);
            block.endpoints[index][channel] = unquantisedBc6h(
                isSigned ? signExtended(value, mode.precision()) : value, mode.precision(), isSigned);
        }
    block.shape = bits.take(mode.subsets() == 2 ? 5 : 0);
    block.indices = takeIndices(bits, partitionOf(mode.subsets(), block.shape), mode.indexBits());
    return block;
}

/// Packs a block whose mode can store its endpoints, and whose first index has a leading 0.
HOST_DEVICE inline BlockBits packBc6h(Bc6hBlock block) {
    const Bc6hMode& mode = bc6hMode(block.mode);
    const Partition partition = partitionOf(mode.subsets(), block.shape);
    BlockEndpoints& stored = block.endpoints;
    clearAnchorBits(partition, mode.indexBits(), 0, 3, stored, block.indices);
    const int shift = 16 - mode.precision();
    for (int index = 0; index < 2 * mode.subsets(); ++index)
        for (int channel = 0; channel < 3; ++channel) {
            int& value = stored[index][channel];
            value = value < 0 ? -(-value >> shift) : value >> shift;
            if (index > 0 && mode.storesDifferences()) value -= stored[0][channel];
        }
    BitWriter bits;
    bits.put(mode.number, mode.numberBits());
    for (int index = 0; index < mode.bitCount; ++index)
        bits.put(stored[mode.bits[index].endpoint][mode.bits[index].channel] >> mode.bits[index].place, 1);
    bits.put(block.shape, mode.subsets() == 2 ? 5 : 0);
    putIndices(bits, partition, mode.indexBits(), block.indices);
    return bits.bits();
}

HOST_DEVICE inline void decodeBc6h(Bytes bytes, BlockVariant variant, DecodedBlock& out) {
    const Bc6hBlock block = unpackBc6h(bytes, variant.isSigned);
    out = {};
    if (block.mode == bc6hModeCount) return;
    const Bc6hMode& mode = bc6hMode(block.mode);
    const Partition partition = partitionOf(mode.subsets(), block.shape);
    for (int texel = 0; texel < 16; ++texel) {
        const int first = 2 * partition.subsetOf(texel);
        const int weight = weightOfIndex(block.indices[texel], mode.indexBits());
        for (int channel = 0; channel < 3; ++channel)
            out[texel][channel] = halfBitsOfBc6h(
                blended64(block.endpoints[first][channel], block.endpoints[first + 1][channel], weight),
                variant.isSigned);
    }
}

}  // namespace texelscope
