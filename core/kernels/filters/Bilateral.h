#pragma once

#include "core/kernels/Coding.h"
#include "core/kernels/filters/Window.h"

#include <type_traits>

#include <numbers>

namespace texelscope {

/// 2 to the power of minus `x`, which is not negative, within 3e-7 of itself. Real may be a vector of floats.
template <class Real>
ALWAYS_INLINE Real halved(Real x) {
    if constexpr (std::is_same_v<Real, float>) {
        return exp2f(-x);
    } else if constexpr (std::is_same_v<Real, double>) {
        return exp2(-x);
    } else {
        // Adding this constant leaves the nearest integer in a float's low bits.
        constexpr float rounder = 0x1.8p23F;
        const Real shifted = rounder - (x < 126 ? x : 126);
        const Real t = ((rounder - shifted) - (x < 126 ? x : 126)) * std::numbers::ln2_v<float>;
        const Real series =
            1 + (t * (1 + (t * (0.5F + (t * ((1.0F / 6) +
                                             (t * ((1.0F / 24) + (t * ((1.0F / 120) + (t / 720)))))))))));
        using Words = decltype(x < 0);
        return x < 126 ? sameBits<Real>(sameBits<Words>(series) + (sameBits<Words>(shifted) << 23)) : 0;
    }
}

struct Bilateral {
    constexpr Region inputsOf(const Region& region) const { return window.inputsOf(region); }
    Footprint footprint() const { return window.footprint(border); }

    template <class Values>
    HOST_DEVICE auto operator()(const Values& at, const Int3& texel) const {
        using Real = std::remove_cvref_t<decltype(at(texel))>;
        using Scalar = std::conditional_t<std::is_same_v<Real, double>, double, float>;
        const Vector3<Scalar> inSpace = perSquare.as<Scalar>();
        const auto inValue = static_cast<Scalar>(perValue);
        const Real centre = at(texel);
        Real sum{};
        Real weights{};
        for (int z = -window.before.z; z <= window.before.z; ++z)
            for (int y = -window.before.y; y <= window.before.y; ++y) {
                const Scalar ofRow =
                    (inSpace.y * static_cast<Scalar>(y * y)) + (inSpace.z * static_cast<Scalar>(z * z));
                // Sums by row lose fewer digits than one long sum.
                Real rowSum{};
                Real rowWeights{};
                auto across = static_cast<Scalar>(-window.before.x);
                for (int x = -window.before.x; x <= window.before.x; ++x) {
                    const Real difference = at(texel + Int3{x, y, z}) - centre;
                    const Real scaled = difference * inValue;
                    const Real weight = halved((scaled * scaled) + ((inSpace.x * across * across) + ofRow));
                    rowSum += weight * difference;
                    rowWeights += weight;
                    ++across;
                }
                sum += rowSum;
                weights += rowWeights;
            }
        return centre + (sum / weights);
    }

    Window window;
    Border border;
    /// A weight halves once for each unit of perSquare × offset² along each axis, and of (perValue ×
    /// difference)².
    Real3 perSquare;
    double perValue = 0;
};

}  // namespace texelscope
