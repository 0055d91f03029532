#pragma once

#include "core/kernels/Address.h"

#include <cmath>

namespace texelscope {

enum class Interpolation : std::uint8_t { Nearest, Linear };

inline constexpr std::array<std::string_view, 2> interpolationNames{"nearest", "linear"};

struct Sampler {
    Interpolation interpolation = Interpolation::Nearest;
    Vector3<Address> address;
    /// The value beyond the edge, for Address::Border.
    double fill = 0;

    bool operator==(const Sampler&) const = default;
};

/// A place in CUDA's coordinates, where texel i has its centre at i + 0.5. It is `base + offset`,
/// kept in two parts so that a float stays precise far from the origin.
template <class Real>
struct Position {
    Int3 base;
    Vector3<Real> offset;

    bool operator==(const Position&) const = default;
};

/// 1 for a row, 2 for a picture and 3 for a volume. As in CUDA, coordinates beyond those are ignored.
template <class T>
constexpr int dimensionsOf(const Vector3<T>& size) {
    if (size.z > 1) return 3;
    return size.y > 1 ? 2 : 1;
}

/// The two texels that a sample blends along one axis.
template <class Real>
struct Straddle {
    int low = 0;
    int high = 0;
    Real highWeight = 0;

    /// A texel of weight 0 is not read, so a NaN there does not spread.
    template <class ValueAt>
    HOST_DEVICE Real blend(const ValueAt& valueAt) const {
        const Real first = valueAt(low);
        if (highWeight == 0) return first;
        const Real second = valueAt(high);
        return first == second ? first : ((1 - highWeight) * first) + (highWeight * second);
    }
};

template <class Real>
HOST_DEVICE Straddle<Real> straddleOf(const Position<Real>& at, int axis, const Int3& size,
                                      const Sampler& sampler) {
    if (axis >= dimensionsOf(size)) return {};
    const bool linear = sampler.interpolation == Interpolation::Linear;
    const Real coordinate = linear ? at.offset[axis] - Real(0.5) : at.offset[axis];
    const Real whole = std::floor(coordinate);
    const int index = at.base[axis] + static_cast<int>(whole);
    const int low = addressed(index, size[axis], sampler.address[axis]);
    if (!linear) return {low, low, 0};
    return {low, addressed(index + 1, size[axis], sampler.address[axis]), coordinate - whole};
}

/// Samples one channel with exact weights. `valueAt` is only asked for texels inside the image.
template <class Real, class ValueAt>
HOST_DEVICE Real sampleAt(const ValueAt& valueAt, const Int3& size, const Sampler& sampler,
                          const Position<Real>& at) {
    const Straddle<Real> alongX = straddleOf(at, 0, size, sampler);
    const Straddle<Real> alongY = straddleOf(at, 1, size, sampler);
    return straddleOf(at, 2, size, sampler).blend([&](int z) {
        return alongY.blend([&](int y) {
            return alongX.blend([&](int x) {
                const bool outside = x == beyondBorder || y == beyondBorder || z == beyondBorder;
                return outside ? static_cast<Real>(sampler.fill) : static_cast<Real>(valueAt(Int3{x, y, z}));
            });
        });
    });
}

}  // namespace texelscope
