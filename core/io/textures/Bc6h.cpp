#include "core/base/Text.h"
#include "core/io/textures/Blocks.h"
#include "core/io/textures/Partitions.h"

#include <algorithm>

namespace texelscope {
namespace {

/// Each mode's number, with its endpoints' bits in the order in which they are stored. A word is a channel,
/// an endpoint from w to z, and one bit or the first and last of a run, in hexadecimal.
constexpr std::array<std::pair<int, std::string_view>, 14> bc6hLayouts{{
    {0, "gy4 by4 bz4 rw09 gw09 bw09 rx04 gz4 gy03 gx04 bz0 gz03 bx04 bz1 by03 ry04 bz2 rz04 bz3"},
    {1, "gy5 gz45 rw06 bz01 by4 gw06 by5 bz2 gy4 bw06 bz3 bz54 rx05 gy03 gx05 gz03 bx05 by03 ry05 rz05"},
    {2, "rw09 gw09 bw09 rx04 rwa gy03 gx03 gwa bz0 gz03 bx03 bwa bz1 by03 ry04 bz2 rz04 bz3"},
    {6, "rw09 gw09 bw09 rx03 rwa gz4 gy03 gx04 gwa gz03 bx03 bwa bz1 by03 ry03 bz0 bz2 rz03 gy4 bz3"},
    {10, "rw09 gw09 bw09 rx03 rwa by4 gy03 gx03 gwa bz0 gz03 bx04 bwa by03 ry03 bz12 rz03 bz43"},
    {14, "rw08 by4 gw08 gy4 bw08 bz4 rx04 gz4 gy03 gx04 bz0 gz03 bx04 bz1 by03 ry04 bz2 rz04 bz3"},
    {18, "rw07 gz4 by4 gw07 bz2 gy4 bw07 bz34 rx05 gy03 gx04 bz0 gz03 bx04 bz1 by03 ry05 rz05"},
    {22, "rw07 bz0 by4 gw07 gy54 bw07 gz5 bz4 rx04 gz4 gy03 gx05 gz03 bx04 bz1 by03 ry04 bz2 rz04 bz3"},
    {26, "rw07 bz1 by4 gw07 by5 gy4 bw07 bz54 rx04 gz4 gy03 gx04 bz0 gz03 bx05 by03 ry04 bz2 rz04 bz3"},
    {30, "rw05 gz4 bz01 by4 gw05 gy5 by5 bz2 gy4 bw05 gz5 bz3 bz54 rx05 gy03 gx05 gz03 bx05 by03 ry05 rz05"},
    {3, "rw09 gw09 bw09 rx09 gx09 bx09"},
    {7, "rw09 gw09 bw09 rx08 rwa gx08 gwa bx08 bwa"},
    {11, "rw09 gw09 bw09 rx07 rwba gx07 gwba bx07 bwba"},
    {15, "rw09 gw09 bw09 rx03 rwfa gx03 gwfa bx03 bwfa"},
}};

using Bc6hEndpoints = std::array<std::array<int, 3>, 4>;

struct Bc6hMode {
    struct Bit {
        int endpoint;
        int channel;
        int place;
    };

    /// The mode's bits in stored order. A reserved mode has none.
    std::vector<Bit> bits;
    Bc6hEndpoints widths{};

    int subsets() const { return widths[2][0] > 0 ? 2 : 1; }
    int precision() const { return widths[0][0]; }
    /// Whether the other endpoints are stored as their differences from the first.
    bool storesDifferences() const { return widths[1][0] < precision(); }
};

std::array<Bc6hMode, 32> parseBc6hModes() {
    const auto digit = [](char letter) {
        return static_cast<int>(std::string_view("0123456789abcdef").find(letter));
    };
    std::array<Bc6hMode, 32> modes;
    for (const auto& [number, layout] : bc6hLayouts)
        for (const std::string_view word : splitWords(layout)) {
            Bc6hMode& mode = modes.at(number);
            const int channel = static_cast<int>(std::string_view("rgb").find(word[0]));
            const int endpoint = word[1] - 'w';
            const int first = digit(word[2]);
            const int last = digit(word.back());
            for (int step = 0; step <= std::abs(last - first); ++step)
                mode.bits.push_back({endpoint, channel, last > first ? first + step : first - step});
            mode.widths.at(endpoint).at(channel) =
                std::max({mode.widths.at(endpoint).at(channel), first + 1, last + 1});
        }
    return modes;
}

int unquantised(int value, int bits, bool isSigned) {
    if (value < 0) return -unquantised(-value, bits, isSigned);
    const int magnitude = isSigned ? bits - 1 : bits;
    const int full = isSigned ? 15 : 16;
    if (value == 0 || magnitude >= 15) return value;
    return value >= (1 << magnitude) - 1 ? (1 << full) - 1
                                         : ((value << full) + (1 << (full - 1))) >> magnitude;
}

Bc6hEndpoints takeBc6hEndpoints(BitReader& bits, const Bc6hMode& mode, bool isSigned) {
    Bc6hEndpoints stored{};
    for (const Bc6hMode::Bit& bit : mode.bits) stored[bit.endpoint][bit.channel] |= bits.take(1) << bit.place;
    Bc6hEndpoints endpoints{};
    for (int index = 0; index < 2 * mode.subsets(); ++index)
        for (int channel = 0; channel < 3; ++channel) {
            int value = stored[index][channel];
            if (index > 0 && mode.storesDifferences())
                value = (stored[0][channel] + signExtended(value, mode.widths[index][channel])) &
                        ((1 << mode.precision()) - 1);
            endpoints[index][channel] = unquantised(isSigned ? signExtended(value, mode.precision()) : value,
                                                    mode.precision(), isSigned);
        }
    return endpoints;
}

int halfBitsOf(int value, bool isSigned) {
    if (!isSigned) return (value * 31) >> 6;
    return ((std::abs(value) * 31) >> 5) | (value < 0 ? 0x8000 : 0);
}

}  // namespace

void decodeBc6h(Bytes block, BlockVariant variant, DecodedBlock& out) {
    static const std::array<Bc6hMode, 32> modes = parseBc6hModes();
    BitReader bits(block);
    int number = bits.take(2);
    if (number > 1) number |= bits.take(3) << 2;
    const Bc6hMode& mode = modes[number];
    if (mode.bits.empty()) {
        out = {};
        return;
    }
    const Bc6hEndpoints endpoints = takeBc6hEndpoints(bits, mode, variant.isSigned);
    const Partition partition(mode.subsets(), bits.take(mode.subsets() == 2 ? 5 : 0));
    const int width = mode.subsets() == 2 ? 3 : 4;
    for (int texel = 0; texel < 16; ++texel) {
        const int first = 2 * partition.subsetOf(texel);
        const int weight = weightOfIndex(bits.take(partition.indexBits(texel, width)), width);
        for (int channel = 0; channel < 3; ++channel)
            out[texel][channel] =
                halfBitsOf(blended64(endpoints[first][channel], endpoints[first + 1][channel], weight),
                           variant.isSigned);
    }
}

}  // namespace texelscope
