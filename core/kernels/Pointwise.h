#pragma once

#include "core/kernels/Difference.h"
#include "core/kernels/Window.h"

namespace texelscope {

/// A function of each value, and perhaps of the value at the same place in a second image.
struct Pointwise {
    enum class Kind : std::uint8_t { Threshold, Scale, Clamp, Magnitude, Logarithm, Sharpen, Difference };

    static constexpr Region inputsOf(const Region& region) { return region; }

    HOST_DEVICE double operator()(double value, double other) const {
        switch (kind) {
        case Kind::Threshold: return value >= first && value <= second ? 1 : 0;
        case Kind::Scale: return (value * first) + second;
        case Kind::Clamp: return std::isnan(value) ? value : std::fmin(std::fmax(value, first), second);
        case Kind::Magnitude: return std::abs(value);
        case Kind::Logarithm: return std::log(value);
        case Kind::Sharpen: return other + (first * (other - value));
        case Kind::Difference: break;
        }
        return differenceOf(value, other, difference);
    }

    Kind kind = Kind::Scale;
    /// Low and high, gain and offset, or the amount.
    double first = 1;
    double second = 0;
    DifferenceKind difference = DifferenceKind::Signed;
};

/// Clamps a 64-bit integer, or drops its sign. It works on the keys of a KeyCoding, since a double would lose
/// the low bits.
struct IntegerClamp {
    static constexpr Region inputsOf(const Region& region) { return region; }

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
    /// For a signed type only.
    bool dropsSign = false;
    Border border;
};

/// The index of the largest channel. As in NumPy, the first NaN wins, and else the first of equals.
struct LargestChannel {
    static constexpr Region inputsOf(const Region& region) { return region; }

    template <class ValueOf>
    HOST_DEVICE static int among(int channels, const ValueOf& valueOf) {
        int best = 0;
        double largest = valueOf(0);
        for (int channel = 1; channel < channels && !std::isnan(largest); ++channel) {
            const double value = valueOf(channel);
            if (value <= largest) continue;
            best = channel;
            largest = value;
        }
        return best;
    }
};

/// The mean of each block. One that an edge cuts short has fewer texels.
struct BlockMean {
    constexpr Region inputsOf(const Region& region) const {
        Region inputs;
        for (int axis = 0; axis < 3; ++axis) {
            inputs.begin[axis] = region.begin[axis] * block[axis];
            inputs.end[axis] = region.end[axis] * block[axis] < inputSize[axis]
                                   ? region.end[axis] * block[axis]
                                   : inputSize[axis];
        }
        return inputs;
    }

    template <class Values>
    HOST_DEVICE double operator()(const Values& at, const Int3& texel) const {
        const Region inputs = inputsOf(Region::texel(texel.as<std::int64_t>()));
        double sum = 0;
        Window{{}, inputs.size().as<int>()}.forEach(
            [&](const Int3& offset) { sum += at(inputs.begin.as<int>() + offset); });
        return sum / static_cast<double>(inputs.texels());
    }

    Int3 block;
    Index3 inputSize;
    Border border;
};

}  // namespace texelscope
