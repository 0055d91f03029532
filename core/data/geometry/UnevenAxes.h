#pragma once

#include <span>

#include "core/base/Vector3.h"

// A stored position counts an image's texels, where texel i has its centre at i + 0.5. An even position
// counts the texels of an evenly spaced grid that fills the same box, so it is in proportion to distance. The
// two differ only along an axis whose texels are unevenly spaced.

namespace texelscope {

/// Converts between stored and even positions. The table belongs to an UnevenGrid, which must outlive this
/// object.
template <class Real>
struct UnevenAxesOf {
    constexpr bool isEven() const { return centres == nullptr; }
    std::span<const Real> table() const { return {centres, static_cast<std::size_t>(tableLength)}; }

    template <class T>
    constexpr T stored(int axis, T even) const {
        if (counts[axis] == 0) return even;
        const Real* const listed = centres + firsts[axis];
        const T place = (even + corner[axis]) / evenScale[axis];
        int low = 0;
        for (int high = counts[axis] - 1; high - low > 1;) {
            const int middle = (low + high) / 2;
            (listed[middle] <= place ? low : high) = middle;
        }
        const T fraction = (place - listed[low]) / (listed[low + 1] - listed[low]);
        return ((static_cast<T>(low) + T(0.5) + fraction) * storedScale[axis]) - corner[axis];
    }

    template <class T>
    constexpr T even(int axis, T stored) const {
        if (counts[axis] == 0) return stored;
        const Real* const listed = centres + firsts[axis];
        const T place = ((stored + corner[axis]) / storedScale[axis]) - T(0.5);
        int low = counts[axis] - 2;
        if (place < static_cast<T>(low)) low = place > 0 ? static_cast<int>(place) : 0;
        const T between = listed[low] + ((listed[low + 1] - listed[low]) * (place - static_cast<T>(low)));
        return (between * evenScale[axis]) - corner[axis];
    }

    template <class T>
    constexpr Vector3<T> stored(const Vector3<T>& even) const {
        return {stored(0, even.x), stored(1, even.y), stored(2, even.z)};
    }

    template <class T>
    constexpr Vector3<T> even(const Vector3<T>& stored) const {
        return {even(0, stored.x), even(1, stored.y), even(2, stored.z)};
    }

    /// Multiplies both kinds of position, as for a reduced copy of the image.
    constexpr void scale(const Vector3<Real>& by) {
        evenScale = evenScale * by;
        storedScale = storedScale * by;
    }

    constexpr bool operator==(const UnevenAxesOf&) const = default;

    /// The even position of each texel's centre in level 0, for one uneven axis after another.
    const Real* centres = nullptr;
    int tableLength = 0;
    /// The first index and the length of each axis's part of the table. An even axis has a count of 0.
    Vector3<int> firsts;
    Vector3<int> counts;
    /// The factors by which the positions of level 0 have been scaled.
    Vector3<Real> evenScale{1, 1, 1};
    Vector3<Real> storedScale{1, 1, 1};
    /// The corner of a brick of the image, which is subtracted from both kinds of position after scaling.
    Vector3<Real> corner;
};

using UnevenAxes = UnevenAxesOf<float>;

}  // namespace texelscope
