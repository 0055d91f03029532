#pragma once

#include "core/kernels/Coding.h"
#include "core/kernels/filters/ObjectOperation.h"
#include <algorithm>
#include <array>
#include <vector>

namespace texelscope {

// What is gathered of each object. All sums are integers, so they depend neither on the order of the texels
// nor on the bricks that an image is cut into.

/// The sums of an object's coordinates, which wrap round at 64 bits.
struct ShapeSums {
    /// The weight of a texel of the image's mean size.
    static constexpr float unitWeight = 0x1p24F;
    /// The two axes of each of `products`.
    static constexpr int firstAxisOf(int product) { return product % 3; }
    static constexpr int secondAxisOf(int product) { return (product + (product / 3)) % 3; }

    /// Whether the object reaches an end of an axis that has more than one texel.
    constexpr bool touchesEdgeOf(const Index3& size) const {
        for (int axis = 0; axis < 3; ++axis)
            if (size[axis] > 1 && (first[axis] == 0 || last[axis] == size[axis] - 1)) return true;
        return false;
    }

    constexpr bool isKeptBy(const KeepObjects& rule, const Index3& size) const {
        return count >= rule.least && count <= rule.most && !(rule.dropsAtEdge && touchesEdgeOf(size));
    }

    /// The bits of the label as a 64-bit integer.
    std::uint64_t label = 0;
    std::uint64_t count = 0;
    /// The sum of the texels' sizes. It is only kept for an image that is unevenly spaced.
    std::uint64_t weight = 0;
    std::array<std::uint64_t, 3> sums{};
    std::array<std::uint64_t, 6> products{};
    /// The corners of the object's box, which both lie inside it.
    Int3 first{INT32_MAX, INT32_MAX, INT32_MAX};
    Int3 last;
};

/// The sums of one channel's finite values in an object. Each value is cut into digits at fixed powers of
/// two, and only the digits from the object's largest magnitude downwards are summed, each on its own.
struct ValueSums {
    static constexpr int digitBits = 24;

    /// Keys are in the order of their values.
    HOST_DEVICE static std::uint64_t keyOf(double value) {
        const auto bits = sameBits<std::uint64_t>(value);
        return (bits >> 63U) != 0 ? ~bits : bits | (std::uint64_t{1} << 63U);
    }
    HOST_DEVICE static double valueOf(std::uint64_t key) {
        return sameBits<double>((key >> 63U) != 0 ? key ^ (std::uint64_t{1} << 63U) : ~key);
    }
    HOST_DEVICE static int exponentBitsOf(double value) {
        return static_cast<int>(sameBits<std::uint64_t>(value) >> 52U) & 0x7ff;
    }

    /// The power of two that the first of `digits` counts, and the same for `squareDigits`.
    HOST_DEVICE int unit() const { return digitAt(topExponent()) - (3 * digitBits); }
    HOST_DEVICE int squareUnit() const { return digitAt((2 * topExponent()) + 1) - (4 * digitBits); }

    std::uint64_t lowKey = ~std::uint64_t{0};
    std::uint64_t highKey = 0;
    std::uint64_t count = 0;
    std::array<std::int64_t, 4> digits{};
    std::array<std::int64_t, 5> squareDigits{};

private:
    HOST_DEVICE int topExponent() const {
        return std::max({exponentBitsOf(valueOf(lowKey)), exponentBitsOf(valueOf(highKey)), 1}) - 1023;
    }
    /// The power of two at which the digit starts that holds a bit.
    static constexpr int digitAt(int exponent) {
        return exponent - ((exponent + (100 * digitBits)) % digitBits);
    }
};

/// The sums of some objects.
struct ObjectSums {
    /// Adds the sums of other texels of the same image.
    void append(const ObjectSums& other);
    /// Puts the objects in the order of their labels, and joins those that have the same one.
    void sort(bool labelsAreSigned);

    std::size_t channels = 0;
    std::vector<ShapeSums> shapes;
    /// The sums of each channel, for one object after another.
    std::vector<ValueSums> values;
};

}  // namespace texelscope
