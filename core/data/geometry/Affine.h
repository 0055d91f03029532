#pragma once

#include "core/base/Vector3.h"

#include <cmath>

namespace texelscope {

/// An affine map from one coordinate system to another. The default is the identity.
template <class T>
struct Affine {
    static constexpr Affine scaling(const Vector3<T>& by) {
        return {{{by.x, 0, 0}, {0, by.y, 0}, {0, 0, by.z}}};
    }
    static constexpr Affine shift(const Vector3<T>& by) { return {.origin = by}; }
    /// A right-handed rotation about a unit vector.
    static Affine rotation(const Vector3<T>& about, T radians) {
        Affine turned;
        for (int axis = 0; axis < 3; ++axis) {
            const Vector3<T> unit = turned.axes[axis];
            turned.axes[axis] = (unit * std::cos(radians)) + (about.cross(unit) * std::sin(radians)) +
                                (about * (about.dot(unit) * (1 - std::cos(radians))));
        }
        return turned;
    }

    constexpr Vector3<T> operator()(const Vector3<T>& point) const { return origin + step(point); }
    /// Transforms a direction, or the difference between two points, without the translation.
    constexpr Vector3<T> step(const Vector3<T>& by) const {
        return (axes.x * by.x) + (axes.y * by.y) + (axes.z * by.z);
    }
    /// Transforms a gradient, or a plane's normal, from the map's output space back to its input space.
    constexpr Vector3<T> gradientBefore(const Vector3<T>& after) const {
        return {axes.x.dot(after), axes.y.dot(after), axes.z.dot(after)};
    }

    /// The composition that applies `first` and then this map.
    constexpr Affine operator*(const Affine& first) const {
        return {{step(first.axes.x), step(first.axes.y), step(first.axes.z)}, (*this)(first.origin)};
    }
    constexpr Affine inverted() const {
        const Affine rows{{axes.y.cross(axes.z), axes.z.cross(axes.x), axes.x.cross(axes.y)}};
        const T determinant = axes.x.dot(rows.axes.x);
        Affine inverse;
        for (int axis = 0; axis < 3; ++axis)
            inverse.axes[axis] = rows.gradientBefore(inverse.axes[axis]) / determinant;
        inverse.origin = inverse.step(origin) * -1;
        return inverse;
    }

    template <class U>
    constexpr Affine<U> as() const {
        return {{axes.x.template as<U>(), axes.y.template as<U>(), axes.z.template as<U>()},
                origin.template as<U>()};
    }
    constexpr bool operator==(const Affine&) const = default;

    /// The images of the unit vectors along x, y and z, and the image of the origin.
    Vector3<Vector3<T>> axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Vector3<T> origin;
};

using Transform = Affine<double>;

inline double lengthOf(const Real3& vector) {
    return std::hypot(vector.x, vector.y, vector.z);
}

inline Real3 normalised(const Real3& vector) {
    return vector / lengthOf(vector);
}

}  // namespace texelscope
