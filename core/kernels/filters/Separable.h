#pragma once

#include "core/kernels/filters/Window.h"

#include <optional>
#include <vector>

// The operations that can be done one axis at a time.

namespace texelscope {

struct Convolution {
    Region inputsOf(const Region& region) const { return window.inputsOf(region); }
    Footprint footprint() const { return window.footprint(border); }

    Window window;
    Border border;
    /// The weights along each axis, as many as the window is long. They sum to 1, and read the same
    /// backwards.
    Vector3<std::vector<double>> weights;
    /// If it is set, the result is `sharpened` by this amount.
    std::optional<double> sharpening;
};

/// An unsharp mask: a value, plus a multiple of what a blur takes from it.
template <class Real>
ALWAYS_INLINE Real sharpened(Real value, Real blurred, Real amount) {
    return value + (amount * (value - blurred));
}

/// The type of a convolution's weights, for the type of the values that they multiply.
template <class Value>
using WeightFor = std::conditional_t<std::is_same_v<Value, double>, double, float>;

/// The least or the largest value in a window.
struct MinMaxFilter {
    Region inputsOf(const Region& region) const { return window.inputsOf(region); }
    Footprint footprint() const { return window.footprint(border); }

    Window window;
    Border border;
    bool largest = false;
};

}  // namespace texelscope
