#pragma once

#include "core/kernels/Coding.h"
#include "core/kernels/Difference.h"

namespace texelscope {

/// A channel of one image, and its partner in a reference.
struct ChannelPair {
    int own = 0;
    int reference = 0;
};

/// Measures the distance between two scalars.
struct ErrorMetric {
    /// The distance, which is infinite where a NaN or an infinity is on one side only.
    HOST_DEVICE double between(double own, double reference) const {
        if (integerBits) {
            const std::uint64_t flip = isSigned ? std::uint64_t{1} << 63U : 0;
            const std::uint64_t one = sameBits<std::uint64_t>(own) ^ flip;
            const std::uint64_t other = sameBits<std::uint64_t>(reference) ^ flip;
            return static_cast<double>(one > other ? one - other : other - one);
        }
        const double error = differenceOf(own, reference, DifferenceKind::Absolute);
        return std::isnan(error) ? HUGE_VAL : error;
    }

    /// The type as which an image's scalars are read.
    constexpr ScalarType accessType(ScalarType stored) const {
        return integerBits ? ScalarType::Float64 : stored;
    }

    /// The largest error for which a texel does not count as differing.
    double tolerance = 0;
    /// Whether the doubles only carry the bits of 64-bit integers, which they could not tell apart.
    bool integerBits = false;
    bool isSigned = false;
};

/// The errors of some channels over some texels.
struct ErrorSums {
    /// Adds one texel, of `count` pairs of channels. `valuesOf(pair)` gives a scalar and its reference.
    /// Texels must come in the order of storage.
    template <class ValuesOf>
    ALWAYS_INLINE void add(const ErrorMetric& metric, const Int3& texel, int count,
                           const ValuesOf& valuesOf) {
        double worst = 0;
        for (int pair = 0; pair < count; ++pair) {
            const auto [own, reference] = valuesOf(pair);
            const double error = metric.between(own, reference);
            worst = error > worst ? error : worst;
            if (error > largest) {
                largest = error;
                largestAt = texel;
                largestPair = pair;
            }
            if (!metric.integerBits && (!std::isfinite(own) || !std::isfinite(reference))) continue;
            absolute += error;
            squares += error * error;
            ++finite;
        }
        differing += worst > metric.tolerance ? 1 : 0;
    }

    /// Of equal errors the first in storage counts, however the image was cut.
    HOST_DEVICE ErrorSums operator+(const ErrorSums& other) const {
        const Int3 lead = largestAt - other.largestAt;
        const int withinPlane = lead.y != 0 ? lead.y : lead.x;
        const bool isLater = (lead.z != 0 ? lead.z : withinPlane) > 0;
        ErrorSums sum = other.largest > largest || (other.largest == largest && isLater) ? other : *this;
        sum.absolute = absolute + other.absolute;
        sum.squares = squares + other.squares;
        sum.finite = finite + other.finite;
        sum.differing = differing + other.differing;
        return sum;
    }

    double largest = 0;
    Int3 largestAt;
    int largestPair = 0;
    /// The sums of the errors and of their squares, over the pairs of finite values, and the count of those.
    double absolute = 0;
    double squares = 0;
    std::int64_t finite = 0;
    /// The texels in which any of the channels differs by more than the tolerance.
    std::int64_t differing = 0;
};

}  // namespace texelscope
