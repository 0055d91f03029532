#pragma once

#include "core/kernels/HostDevice.h"

#include <cmath>
#include <numbers>

namespace texelscope {

/// The weight of a texel in the cubic B-spline that passes through all the texels, for a point `fraction` of
/// the way from texel 0 to texel 1. It is the B-spline with its prefilter folded in, so it holds for every
/// address mode. It never ends, but falls by a factor of 3.7 from each texel to the next.
template <class Real>
HOST_DEVICE Real splineWeight(int texel, Real fraction) {
    constexpr Real root = std::numbers::sqrt3_v<Real>;
    const Real rest = 1 - fraction;
    const auto inner = [](Real t) { return 4 - (3 * t * t * (2 - t)); };
    const auto pole = [texel](int knot) {
        Real power = 1;
        for (int step = knot > texel ? knot - texel : texel - knot; step > 0; --step) power *= root - 2;
        return power;
    };
    return root / 6 *
           ((rest * rest * rest * pole(-1)) + (inner(fraction) * pole(0)) + (inner(rest) * pole(1)) +
            (fraction * fraction * fraction * pole(2)));
}

}  // namespace texelscope
