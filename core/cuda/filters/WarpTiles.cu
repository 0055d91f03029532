#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/Tiles.cuh"

namespace texelscope::cuda {
namespace {

// Places are fixed-point numbers. Their sums are exact, so a texel does not depend on the tile that it is in,
// and no double is needed. Within a brick, the low 64 bits are enough.

using Fixed = __int128_t;
constexpr int fractionBits = 52;
constexpr Fixed fixedOne = Fixed{1} << fractionBits;

/// A number that is whole but for rounding becomes whole.
Fixed fixedOf(double number) {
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
    /// Whether each texel reads one plane.
    bool isPlanar = false;
    /// Whether texels that `bounds` maps beyond `inputSize` get the fill.
    bool isBounded = false;
    Vector3<FixedRow> bounds;
    Index3 inputSize;
};

__device__ std::uint32_t sampleOf(const NearestWarp& /*warp*/, const BrickView<std::uint32_t>& at,
                                  const Float3& /*fraction*/) {
    return at({});
}

__device__ __noinline__ float carefulSampleOf(BrickView<float> at, Float3 fraction) {
    return Warp::blended(at, fraction);
}

/// The quick form keeps a constant exact. Only the careful form keeps infinities, and leaves out a NaN of
/// weight 0.
__device__ float sampleOf(const Warp& /*warp*/, const BrickView<float>& at, const Float3& fraction) {
    const auto blend = [](float weight, float first, float second) {
        return fmaf(weight, second - first, first);
    };
    const auto plane = [&](int z) {
        return blend(fraction.y, blend(fraction.x, at({0, 0, z}), at({1, 0, z})),
                     blend(fraction.x, at({0, 1, z}), at({1, 1, z})));
    };
    float value = plane(0);
    if (at.strides.z != 0) value = blend(fraction.z, value, plane(1));
    return isfinite(value) ? value : carefulSampleOf(at, fraction);
}

__device__ float sampleOf(const SplineWarp& warp, const BrickView<float>& at, const Float3& fraction) {
    return warp.blended(at, fraction);
}

template <class AnyWarp, class Coding>
__global__ void __launch_bounds__(tileThreads, 4)
    warpKernel(const __grid_constant__ QuadJob<Coding> job, const __grid_constant__ TileLayout layout,
               const __grid_constant__ WarpPlan plan, const __grid_constant__ AnyWarp warp) {
    using Value = typename Coding::Value;
    const int bits = job.in.channelBits;
    const Int3 corner = job.out.origin() + (blockIndex() * layout.tile);
    const Int3 cornerTexel{corner.x >> bits, corner.y, corner.z};
    Int3 first;
    Vector3<std::uint64_t> start;
    bool crossesBounds = false;
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        const Fixed place = plan.rows[axis].at(cornerTexel);
        first[axis] = static_cast<int>((place + plan.rows[axis].lowest) >> fractionBits) - plan.before[axis];
        if (axis == 0) first.x &= -(4 >> bits);
        start[axis] = static_cast<std::uint64_t>(place) -
                      (static_cast<std::uint64_t>(first[axis] + plan.before[axis]) << fractionBits);
        if (!plan.isBounded) continue;
        const FixedRow& bound = plan.bounds[axis];
        const Fixed own = bound.at(cornerTexel);
        crossesBounds = crossesBounds || !plan.isInside(axis, own + bound.lowest) ||
                        !plan.isInside(axis, own + bound.highest);
    }
    layout.load(job.in, {first.x * (1 << bits), first.y, first.z});

    const Int3 strides = layout.strides(bits);
    layout.write(job.out, corner, [&](const Int3& offset) {
        const Int3 top{offset.x >> bits, offset.y, offset.z};
        Vector3<std::uint64_t> place;
        UNROLL for (int axis = 0; axis < 3; ++axis) place[axis] =
            start[axis] +
            plan.rows[axis].steps.as<std::uint64_t>().dot(top.as<std::uint32_t>().as<std::uint64_t>());
        Four<Value> results{};
        UNROLL for (Value& result : results) {
            Int3 whole;
            Float3 fraction;
            UNROLL for (int axis = 0; axis < 3; ++axis) {
                whole[axis] = static_cast<int>(place[axis] >> fractionBits);
                fraction[axis] =
                    sameBits<float>(fractionBitsOf(place[axis]) | sameBits<std::uint32_t>(1.0F)) - 1;
                place[axis] += static_cast<std::uint64_t>(plan.rows[axis].steps.y);
            }
            result = sampleOf(warp,
                              BrickView<Value>{sharedMemory<Value>(),
                                               whole.dot(strides) + (offset.x & (strides.x - 1)),
                                               {strides.x, strides.y, plan.isPlanar ? 0 : strides.z}},
                              fraction);
        }
        if (crossesBounds) {
            UNROLL for (int row = 0; row < 4; ++row) if (!plan.isInside(cornerTexel + top + Int3{0, row, 0}))
                results[row] = job.in.fill;
        }
        return results;
    });
}

/// Whether every place of a region is so near that fixed-point numbers and 32-bit indices hold it.
bool staysNear(const IndexMap& map, const Region& region) {
    constexpr std::int64_t near = 1 << 26;
    const Region inputs = map.inputsOf({region.begin, region.end + Index3{1, 1, 1}}, 0, 0);
    return Region{{-near, -near, -near}, {near, near, near}}.contains(inputs);
}

/// The texels along an axis that a tile reads, up to a length that no brick may have.
int lengthRead(const FixedRow& row, int taps) {
    constexpr Fixed tooLong = 1 << 20;
    return static_cast<int>(std::min((row.highest - row.lowest) >> fractionBits, tooLong)) +
           (row.hasWholeSteps() ? 0 : 1) + taps;
}

template <class AnyWarp, class Coding>
bool runWarp(const AnyWarp& warp, WarpPlan plan, Int3 taps, const Coding& coding, const OperationArgs& job,
             const Stream& stream) {
    if (plan.isPlanar) {
        taps.z = 1;
        plan.before.z = 0;
    }
    for (const QuadJob<Coding>& array : quadJobsOf(job, warp.border, coding)) {
        job.task.throwIfCancelled();
        const int channels = 1 << array.in.channelBits;
        const auto over = [&](const Vector3<FixedRow>& rows, const Int3& tile) {
            const Int3 texels{tile.x / channels, tile.y, tile.z};
            return Vector3<FixedRow>{rows.x.over(texels), rows.y.over(texels), rows.z.over(texels)};
        };
        const auto brickOf = [&](const Int3& tile) {
            const auto [x, y, z] = over(plan.rows, tile);
            const Int3 brick{roundedUp(((lengthRead(x, taps.x) - 1) * channels) + 4, 4),
                             lengthRead(y, taps.y), lengthRead(z, taps.z)};
            // The whole part of a place within a brick has 12 bits.
            return std::max({brick.x, brick.y, brick.z}) < 4096 ? brick : Int3{4096, 4096, 1};
        };
        const std::optional<TileLayout> layout =
            bestTileLayout(array.out.size(), 1 + (taps.product() / 4.0), stream, brickOf);
        if (!layout) return false;
        WarpPlan own = plan;
        own.rows = over(plan.rows, layout->tile);
        own.bounds = over(plan.bounds, layout->tile);
        launch({AnyWarp::activity, array.bytes}, warpKernel<AnyWarp, Coding>,
               layout->covering(array.out.size()), stream, array, *layout, own, warp);
    }
    return true;
}

Vector3<FixedRow> fixedRowsOf(const IndexMap& map, double shift) {
    return {FixedRow(map, 0, shift), FixedRow(map, 1, shift), FixedRow(map, 2, shift)};
}

}  // namespace

template <class AnyWarp>
bool warpInTiles(const AnyWarp& warp, const Bounded<AnyWarp>* bounded, const OperationArgs& job,
                 const Stream& stream) {
    if (!hasNarrowScalars(job) || !staysNear(warp.map, job.region) ||
        (bounded != nullptr && !staysNear(bounded->toInput, job.region)))
        return false;
    WarpPlan plan{fixedRowsOf(warp.map, std::is_same_v<AnyWarp, NearestWarp> ? 0.5 : 0)};
    if (bounded != nullptr) {
        plan.isBounded = true;
        plan.bounds = fixedRowsOf(bounded->toInput, 0.5);
        plan.inputSize = bounded->inputSize;
    }
    if constexpr (std::is_same_v<AnyWarp, NearestWarp>) {
        return runWarp(warp, plan, {1, 1, 1}, narrowKeysOf(job, false), job, stream);
    } else if constexpr (std::is_same_v<AnyWarp, Warp>) {
        plan.isPlanar = plan.rows.z.hasWholeSteps() &&
                        fractionBitsOf(static_cast<std::uint64_t>(plan.rows.z.offset)) == 0;
        return runWarp(warp, plan, {2, 2, 2}, job.values<float>(), job, stream);
    } else {
        plan.isPlanar = warp.lengths.z == 1;
        plan.before = {1, 1, 1};
        return runWarp(warp, plan, {4, 4, 4}, job.values<float>(), job, stream);
    }
}

template bool warpInTiles(const NearestWarp&, const Bounded<NearestWarp>*, const OperationArgs&,
                          const Stream&);
template bool warpInTiles(const Warp&, const Bounded<Warp>*, const OperationArgs&, const Stream&);
template bool warpInTiles(const SplineWarp&, const Bounded<SplineWarp>*, const OperationArgs&, const Stream&);

}  // namespace texelscope::cuda
