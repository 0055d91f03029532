#pragma once

#include "core/kernels/filters/Window.h"

namespace texelscope {

/// Clamps a 64-bit integer, or drops its sign. It works on the keys of a KeyCoding, since a double would lose
/// the low bits.
struct IntegerClamp {
    static constexpr Region inputsOf(const Region& region) { return region; }
    static Footprint footprint() { return Footprint::point(); }

    template <class Keys>
    HOST_DEVICE std::uint64_t operator()(const Keys& at, const Int3& texel) const {
        constexpr std::uint64_t zero = std::uint64_t{1} << 63U;
        std::uint64_t key = at(texel);
        if (dropsSign && key < zero) key = key == 0 ? high : 0 - key;
        if (key < low) return low;
        return key > high ? high : key;
    }

    std::uint64_t low = 0;
    std::uint64_t high = ~std::uint64_t{0};
    /// Whether to take the absolute value, which applies to a signed type only.
    bool dropsSign = false;
    Border border;
};

/// The index of the largest channel. As in NumPy, the first NaN wins, and else the first of equals.
struct LargestChannel {
    static Footprint footprint() { return Footprint::point(); }

    template <class ValueOf>
    HOST_DEVICE static int among(int channels, const ValueOf& valueOf) {
        int best = 0;
        auto largest = valueOf(0);
        for (int channel = 1; channel < channels; ++channel) {
            const auto value = valueOf(channel);
            if (value <= largest || std::isnan(largest)) continue;
            best = channel;
            largest = value;
        }
        return best;
    }
};

}  // namespace texelscope
