#pragma once

#include "core/kernels/filters/Window.h"

#include "core/kernels/Coding.h"
#include "core/kernels/Length.h"

namespace texelscope {

/// What one plane of a 3 × 3 × 3 window adds to a derivative.
template <class Real>
struct PlaneTerms {
    Real centre;
    /// The plane's derivatives along x and y and its smoothed value for Sobel, or its second derivatives
    /// along x and y for Laplace.
    Vector3<Real> sums;
};

struct Derivative {
    enum class Kind : std::uint8_t { Sobel, Laplace };

    /// Sums one plane of the window. `at(dx, dy)` reads the plane. Differences come first, so that a large
    /// mean costs no digits.
    template <class Real, class Values>
    ALWAYS_INLINE static PlaneTerms<Real> termsOf(Kind kind, const Values& at) {
        const Real centre = at(0, 0);
        if (kind == Kind::Laplace)
            return {centre,
                    {(at(-1, 0) - centre) + (at(1, 0) - centre), (at(0, -1) - centre) + (at(0, 1) - centre)}};
        const auto across = [&](int y) { return at(1, y) - at(-1, y); };
        const auto down = [&](int x) { return at(x, 1) - at(x, -1); };
        const auto smooth = [&](int y) {
            return (at(-1, y) - centre) + (2 * (at(0, y) - centre)) + (at(1, y) - centre);
        };
        return {centre,
                {across(-1) + (2 * across(0)) + across(1), down(-1) + (2 * down(0)) + down(1),
                 smooth(-1) + (2 * smooth(0)) + smooth(1)}};
    }

    template <class Real>
    ALWAYS_INLINE static Real resultOf(Kind kind, const PlaneTerms<Real>& back, const PlaneTerms<Real>& own,
                                       const PlaneTerms<Real>& front, const Vector3<Real>& padding) {
        if (kind == Kind::Laplace)
            return own.sums.x + own.sums.y + ((back.centre - own.centre) + (front.centre - own.centre));
        const Real x = back.sums.x + (2 * own.sums.x) + (front.sums.x + padding.x);
        const Real y = back.sums.y + (2 * own.sums.y) + (front.sums.y + padding.y);
        const Real z = (front.sums.z - back.sums.z) + (16 * (front.centre - back.centre)) + padding.z;
        return lengthOf(Vector3<Real>{x, y, z}, own.centre);
    }

    /// The result for a window of 3 × 3 × 1.
    template <class Real>
    ALWAYS_INLINE static Real resultInPlane(Kind kind, const PlaneTerms<Real>& own,
                                            const Vector3<Real>& padding) {
        if (kind == Kind::Laplace) return own.sums.x + own.sums.y;
        return lengthOf(Vector3<Real>{own.sums.x + (padding.x / 4), own.sums.y + (padding.y / 4), 0},
                        own.centre);
    }

    /// The length of a gradient. No derivative takes the centre, but a NaN there must stay.
    template <class Real>
    ALWAYS_INLINE static Real lengthOf(const Vector3<Real>& gradient, Real centre) {
        return safeLengthOf(gradient) + (0 * centre);
    }

    /// Whether floats compute a type's derivatives as well as doubles, for a window with all of x and y.
    constexpr bool suitsFloats(ScalarType type) const {
        return fitsFloats(type) && window.size.x == 3 && window.size.y == 3;
    }

    constexpr bool isPadded() const { return border.mode == Address::Border && border.fill != 0; }

    /// What the fill value adds to each derivative at the image's edges. SciPy's Sobel differentiates and
    /// then smooths along z, y and x, and pads every one of these stages with the fill value.
    template <class Real>
    ALWAYS_INLINE Vector3<Real> paddingAt(const Int3& texel) const {
        const auto beyond = [&](int axis) {
            return window.before[axis] *
                   ((texel[axis] == 0 ? 1 : 0) + (texel[axis] == size[axis] - 1 ? 1 : 0));
        };
        const auto along = [&](int axis, int first, int last) {
            const int weight =
                (beyond(first) * (4 - beyond(last))) + (beyond(last) * (window.before[first] == 0 ? 4 : 1));
            return static_cast<Real>(border.fill) * static_cast<Real>(window.before[axis] * weight);
        };
        return {along(0, 2, 1), along(1, 2, 0), along(2, 1, 0)};
    }

    constexpr Region inputsOf(const Region& region) const { return window.inputsOf(region); }
    Footprint footprint() const { return window.footprint(border); }

    void moveTo(const Region& input, const Region& /*result*/) { size = input.size().as<int>(); }

    template <class Values>
    HOST_DEVICE double operator()(const Values& at, const Int3& texel) const {
        // Along an axis that is left out, all three taps are the texel itself, and Sobel smooths by 4 too
        // much.
        const Int3& step = window.before;
        const auto plane = [&](int z) {
            return termsOf<double>(kind, [&](int x, int y) -> double {
                return at(texel + Int3{x * step.x, y * step.y, z * step.z});
            });
        };
        const PlaneTerms<double> own = plane(0);
        const Real3 padding = isPadded() ? paddingAt<double>(texel) : Real3();
        const double result = step.z == 0 ? resultInPlane(kind, own, padding)
                                          : resultOf(kind, plane(-1), own, plane(1), padding);
        return kind == Kind::Sobel ? result / (16 >> (2 * (step.x + step.y))) : result;
    }

    /// The window, whose size is 3 along each axis, or 1 where it is left out.
    Window window;
    Border border;
    Kind kind = Kind::Sobel;
    Int3 size;
};

}  // namespace texelscope
