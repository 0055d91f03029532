#pragma once

#include "core/kernels/filters/Window.h"
#include <array>
#include <cmath>

namespace texelscope {

struct SimilaritySum {
    /// Adds a window's similarity, unless the window holds a value that is not finite.
    ALWAYS_INLINE void add(double similarity) {
        const bool counts = std::abs(similarity) < HUGE_VAL;
        sum += counts ? similarity : 0;
        windows += counts ? 1 : 0;
    }
    constexpr SimilaritySum operator+(const SimilaritySum& other) const {
        return {sum + other.sum, windows + other.windows};
    }

    double sum = 0;
    std::int64_t windows = 0;
};

/// The structural similarity, SSIM, with scikit-image's defaults.
struct Similarity {
    static constexpr int side = 7;
    static constexpr int termCount = 4;
    /// What is summed over a window: a, b, a² + b² and ab.
    using Terms = std::array<double, termCount>;

    /// The similarity for an image of some size, whose axes of length 1 are left out.
    static constexpr Similarity of(const Index3& size, double peak) {
        return {Window::centred({size.x > 1 ? side : 1, size.y > 1 ? side : 1, size.z > 1 ? side : 1}), peak};
    }

    static constexpr Terms termsOf(double a, double b) { return {a, b, (a * a) + (b * b), a * b}; }

    /// The texels whose windows lie inside an image.
    constexpr Region centresIn(const Index3& size) const {
        const Index3 radius = window.before.as<std::int64_t>();
        return size.product() == 1 ? Region() : Region{radius, size - radius};
    }

    /// One window's similarity. Every factor is scaled by powers of the count, which leaves one division.
    ALWAYS_INLINE double operator()(const Terms& sums) const {
        const double count = window.size.product();
        const auto& [a, b, squares, products] = sums;
        const double c1 = 1e-4 * peak * peak * count * count;
        const double c2 = 9e-4 * peak * peak * count * (count - 1);
        const double means = (a * a) + (b * b);
        return ((2 * a * b) + c1) * ((2 * ((count * products) - (a * b))) + c2) /
               ((means + c1) * (((count * squares) - means) + c2));
    }

    Window window;
    double peak = 0;
};

}  // namespace texelscope
