#pragma once

#include "core/backend/Operation.h"

namespace texelscope {

/// An operation that has been moved from whole images to boxes of them, and gives the very same texels.
struct Placement {
    /// For a region of the result, and an input of that size.
    Placement(const Operation& whole, const Region& region, const Index3& inputSize);

    /// The box of input that it reads. Where the border wraps, that reaches beyond the image, and is to be
    /// filled from the opposite side.
    static Region inputOf(const Operation& whole, const Region& region, const Index3& inputSize);

    Operation operation;
    Region input;
    /// The box that the result's storage stands for. It holds the region.
    Region result;
};

}  // namespace texelscope
