#pragma once

#include "core/kernels/Address.h"

#include <vector>

namespace texelscope {

/// A convolution that is the product of one kernel along each axis.
struct Separable {
    /// Each has an odd length. An axis that is left alone has the one weight 1.
    Vector3<std::vector<float>> weights;
    Address border = Address::Clamp;
    float fill = 0;

    Int3 radius() const {
        return Vector3<std::size_t>{weights.x.size() / 2, weights.y.size() / 2, weights.z.size() / 2}
            .as<int>();
    }
    Region reach(const Region& region, const Index3& size) const {
        return reachOf(region, radius(), size, border);
    }
};

}  // namespace texelscope
