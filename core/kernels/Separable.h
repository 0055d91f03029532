#pragma once

#include "core/kernels/Window.h"

#include <vector>

// The operations that can be done one axis at a time.

namespace texelscope {

struct Convolution {
    Region inputsOf(const Region& region) const { return window.inputsOf(region); }

    Window window;
    Border border;
    /// As many as the window is long. They sum to 1, and read the same backwards.
    Vector3<std::vector<float>> weights;
};

/// The least or the largest value in a window.
struct Extreme {
    Region inputsOf(const Region& region) const { return window.inputsOf(region); }

    Window window;
    Border border;
    bool largest = false;
};

}  // namespace texelscope
