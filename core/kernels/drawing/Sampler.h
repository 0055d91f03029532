#pragma once

#include "core/kernels/Address.h"
#include "core/kernels/Spline.h"

namespace texelscope {

enum class Interpolation : std::uint8_t { Nearest, Linear, Cubic };

inline constexpr std::array<std::string_view, 3> interpolationNames{"nearest", "linear", "cubic"};

struct Sampler {
    Interpolation interpolation = Interpolation::Nearest;
    Vector3<Address> address;
    /// The value beyond the edge, for Address::Border. Channels after the fourth take the fourth's.
    std::array<double, 4> border{};

    constexpr double borderOf(int channel) const { return border[channel < 3 ? channel : 3]; }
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

/// The dimensions of an image: 1 for a row, 2 for a picture and 3 for a volume. As in CUDA, coordinates
/// beyond those are ignored.
template <class T>
constexpr int dimensionsOf(const Vector3<T>& size) {
    if (size.z > 1) return 3;
    return size.y > 1 ? 2 : 1;
}

/// The texels that a sample takes along one axis, before any address mode, and their weights, which sum to 1.
/// None has weight 0, so a NaN does not spread where it does not count. `Most` is where a spline is cut off.
template <class Real, int Most>
struct Taps {
    HOST_DEVICE Taps(const Position<Real>& at, int axis, Interpolation interpolation) {
        const Real coordinate =
            interpolation == Interpolation::Nearest ? at.offset[axis] : at.offset[axis] - Real(0.5);
        const Real whole = std::floor(coordinate);
        const Real fraction = coordinate - whole;
        first = at.base[axis] + static_cast<int>(whole) + (fraction == 1 ? 1 : 0);
        weights[0] = 1;
        if (interpolation == Interpolation::Nearest || fraction == 0 || fraction == 1) return;
        count = 2;
        weights[0] = 1 - fraction;
        weights[1] = fraction;
        if constexpr (Most > 2) {
            if (interpolation == Interpolation::Cubic) spreadSpline(fraction);
        }
    }

    HOST_DEVICE void spreadSpline(Real fraction) {
        count = Most;
        first -= (Most / 2) - 1;
        Real sum = 0;
        for (int tap = 0; tap < Most; ++tap)
            sum += weights[tap] = splineWeight(tap - (Most / 2) + 1, fraction);
        for (Real& weight : weights) weight /= sum;
    }

    template <class ValueAt>
    HOST_DEVICE Real blend(int length, Address mode, const ValueAt& valueAt) const {
        Real sum = 0;
        for (int tap = 0; tap < Most && tap < count; ++tap)
            sum += weights[tap] * valueAt(addressed(first + tap, length, mode));
        return sum;
    }

    int first = 0;
    int count = 1;
    std::array<Real, Most> weights{};
};

/// Samples one channel. `valueAt` is only asked for texels inside the image.
template <int MostTaps, class ValueAt>
HOST_DEVICE float sampleAt(const ValueAt& valueAt, const Int3& size, int dimensions, const Sampler& sampler,
                           float border, const Position<float>& at) {
    const Position<float> ignored{{}, {0.5F, 0.5F, 0.5F}};
    const Taps<float, MostTaps> alongX(at, 0, sampler.interpolation);
    const Taps<float, MostTaps> alongY(dimensions > 1 ? at : ignored, 1, sampler.interpolation);
    const Taps<float, MostTaps> alongZ(dimensions > 2 ? at : ignored, 2, sampler.interpolation);
    return alongZ.blend(size.z, sampler.address.z, [&](int z) {
        return alongY.blend(size.y, sampler.address.y, [&](int y) {
            return alongX.blend(size.x, sampler.address.x, [&](int x) {
                return x == beyondBorder || y == beyondBorder || z == beyondBorder ? border
                                                                                   : valueAt(Int3{x, y, z});
            });
        });
    });
}

}  // namespace texelscope
