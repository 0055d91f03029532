#pragma once

#include "core/cuda/filters/quads/QuadJob.cuh"

namespace texelscope::cuda {

// Places are fixed-point numbers. Their sums are exact, so a texel does not depend on the tile that it is in,
// and no double is needed. Within a brick, the low 64 bits are enough.

using Fixed = __int128_t;
constexpr int fractionBits = 52;
constexpr Fixed fixedOne = Fixed{1} << fractionBits;

/// A number that is whole but for rounding becomes whole.
inline Fixed fixedOf(double number) {
    const double whole = std::rint(number);
    return static_cast<Fixed>(
        std::rint(std::ldexp(std::abs(number - whole) < 1e-15 ? whole : number, fractionBits)));
}

/// One row of an IndexMap.
struct FixedRow {
    FixedRow() = default;
    FixedRow(const IndexMap& map, int axis, double shift)
        : offset(fixedOf(map.offset[axis]) + fixedOf(shift + IndexMap::slack) -
                 fixedOf(map.inputCorner[axis])) {
        for (int own = 0; own < 3; ++own) {
            steps[own] = fixedOf(map.rows[axis][own]);
            offset += steps[own] * static_cast<std::int64_t>(map.resultCorner[own]);
        }
    }

    constexpr Fixed at(const Int3& texel) const { return offset + steps.dot(texel.as<Fixed>()); }
    constexpr bool hasWholeSteps() const { return ((steps.x | steps.y | steps.z) & (fixedOne - 1)) == 0; }

    /// Notes how far the places in a tile of so many texels lie from that of its corner.
    FixedRow over(const Int3& texels) const {
        FixedRow row = *this;
        for (int own = 0; own < 3; ++own)
            (steps[own] < 0 ? row.lowest : row.highest) += steps[own] * (texels[own] - 1);
        return row;
    }

    Vector3<Fixed> steps;
    Fixed offset = 0;
    Fixed lowest = 0;
    Fixed highest = 0;
};

/// The top 23 bits of a place's fraction.
constexpr std::uint32_t fractionBitsOf(std::uint64_t place) {
    return static_cast<std::uint32_t>(place >> (fractionBits - 23)) & 0x7f'ffffU;
}

struct WarpPlan {
    __device__ bool isInside(int axis, Fixed place) const {
        return place >= 0 && place < inputSize[axis] * fixedOne;
    }
    __device__ __noinline__ bool isInside(Int3 texel) const {
        return isInside(0, bounds.x.at(texel)) && isInside(1, bounds.y.at(texel)) &&
               isInside(2, bounds.z.at(texel));
    }

    Vector3<FixedRow> rows;
    /// How many taps lie before a place's floor.
    Int3 before;
    /// Whether each plane of the result reads one plane.
    bool isPlanar = false;
    /// Whether texels that `bounds` maps beyond `inputSize` get the fill.
    bool isBounded = false;
    Vector3<FixedRow> bounds;
    Index3 inputSize;
};

/// A blend that keeps a constant exact. It does not keep infinities, nor leave out a NaN of weight 0.
template <class Taps>
__device__ float quickBlend(const Taps& at, const Float3& fraction, bool isPlanar) {
    const auto blend = [](float weight, float first, float second) {
        return fmaf(weight, second - first, first);
    };
    const auto plane = [&](int z) {
        return blend(fraction.y, blend(fraction.x, at({0, 0, z}), at({1, 0, z})),
                     blend(fraction.x, at({0, 1, z}), at({1, 1, z})));
    };
    return isPlanar ? plane(0) : blend(fraction.z, plane(0), plane(1));
}

__device__ inline float fractionOf(std::uint64_t place) {
    return sameBits<float>(fractionBitsOf(place) | sameBits<std::uint32_t>(1.0F)) - 1;
}

/// Interpolates an array of four channels linearly, with a fetch for each tap. It gives the same bits as the
/// kernel that uses tiles.
void warpByFetches(const QuadJob<ValueCoding<float>>& array, const WarpPlan& plan, const Stream& stream);

}  // namespace texelscope::cuda
