#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/WarpPlan.cuh"
#include "core/cuda/filters/quads/Tiles.cuh"

namespace texelscope::cuda {
namespace {

template <bool IsPlanar>
__device__ std::uint32_t sampleOf(const NearestWarp& /*warp*/, const BrickView<std::uint32_t>& at,
                                  const Float3& /*fraction*/) {
    return at({});
}

template <bool IsPlanar>
__device__ float sampleOf(const Warp& /*warp*/, const BrickView<float>& at, const Float3& fraction) {
    return quickBlend(at, fraction, IsPlanar);
}

template <bool IsPlanar>
__device__ float sampleOf(const SplineWarp& warp, const BrickView<float>& at, const Float3& fraction) {
    return warp.blended(at, warp.weightsAt(fraction));
}

/// The places of a column's texels within a brick.
template <class Value, bool IsPlanar>
struct WarpedColumn {
    /// The view from a row's first tap, and the fraction of its place.
    __device__ std::pair<BrickView<Value>, Float3> at(int row) const {
        Int3 whole;
        Float3 fraction;
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            const bool moves = axis < 2 || !IsPlanar;
            const std::uint64_t place =
                top[axis] + (moves ? row * static_cast<std::uint64_t>(plan->rows[axis].steps.y) : 0);
            whole[axis] = static_cast<int>(place >> fractionBits);
            fraction[axis] = fractionOf(place);
        }
        BrickView<Value> view = brick.moved(whole);
        if (IsPlanar) view.strides.z = 0;
        return {view, fraction};
    }

    const WarpPlan* plan;
    BrickView<Value> brick;
    Vector3<std::uint64_t> top;
};

/// Blends again, with care, those of a column's results that are not finite.
template <bool IsPlanar>
__device__ void mendColumn(const WarpedColumn<float, IsPlanar>& column, Four<float>& results) {
    if (isfinite((results[0] + results[1]) + (results[2] + results[3]))) return;
    _Pragma("unroll 1") for (int row = 0; row < 4; ++row) {
        const auto [view, fraction] = column.at(row);
        const float result = isfinite(results[0]) ? results[0] : Warp::blended(view, fraction);
        results = {results[1], results[2], results[3], result};
    }
}

template <class Value>
__device__ void fillBeyondBounds(const WarpPlan& plan, const Int3& top, Value fill, Four<Value>& column) {
    UNROLL for (int row = 0; row < 4; ++row) if (!plan.isInside(top + Int3{0, row, 0})) column[row] = fill;
}

template <class AnyWarp, class Coding, bool IsPlanar>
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

    const BrickView<Value> brick{sharedMemory<Value>(), layout.column() & ((1 << bits) - 1),
                                 layout.strides(bits)};
    const int x = layout.column() >> bits;
    const auto moved = [&](int axis, int along, int steps) {
        return static_cast<std::uint64_t>(plan.rows[axis].steps[along]) * static_cast<std::uint32_t>(steps);
    };
    UNROLL for (int axis = 0; axis < 3; ++axis) start[axis] += moved(axis, 0, x);
    layout.write(job.out, corner, [&](const Int3& offset) {
        const Int3 top{x, offset.y, offset.z};
        WarpedColumn<Value, IsPlanar> column{&plan, brick};
        UNROLL for (int axis = 0; axis < 3; ++axis) column.top[axis] =
            start[axis] + moved(axis, 2, top.z) + (axis == 2 && IsPlanar ? 0 : moved(axis, 1, top.y));
        Four<Value> results{};
        UNROLL for (int row = 0; row < 4; ++row) {
            const auto [view, fraction] = column.at(row);
            results[row] = sampleOf<IsPlanar>(warp, view, fraction);
        }
        if constexpr (std::is_same_v<AnyWarp, Warp>) mendColumn(column, results);
        if (crossesBounds) fillBeyondBounds(plan, cornerTexel + top, job.in.fill, results);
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
        if constexpr (std::is_same_v<AnyWarp, Warp>) {
            // A tile of four channels has few texels, so its brick may be mostly waste.
            constexpr int mostWaste = 3;
            if (channels == 4 && (!layout || layout->values() > mostWaste * layout->tile.product())) {
                warpByFetches(array, plan, stream);
                continue;
            }
        }
        if (!layout) return false;
        WarpPlan own = plan;
        own.rows = over(plan.rows, layout->tile);
        own.bounds = over(plan.bounds, layout->tile);
        launch({AnyWarp::activity, array.bytes},
               plan.isPlanar ? warpKernel<AnyWarp, Coding, true> : warpKernel<AnyWarp, Coding, false>,
               layout->covering(array.out.size()), stream, array, *layout, own, warp);
    }
    return true;
}

Vector3<FixedRow> fixedRowsOf(const IndexMap& map, double shift) {
    return {FixedRow(map, 0, shift), FixedRow(map, 1, shift), FixedRow(map, 2, shift)};
}

}  // namespace

template <class AnyWarp>
bool warpInTiles(const AnyWarp& warp, const WarpBounds* bounds, const OperationArgs& job,
                 const Stream& stream) {
    if (!hasNarrowScalars(job) || !staysNear(warp.map, job.region) ||
        (bounds != nullptr && !staysNear(bounds->toInput, job.region)))
        return false;
    WarpPlan plan{fixedRowsOf(warp.map, std::is_same_v<AnyWarp, NearestWarp> ? 0.5 : 0)};
    if (bounds != nullptr) {
        plan.isBounded = true;
        plan.bounds = fixedRowsOf(bounds->toInput, 0.5);
        plan.inputSize = bounds->inputSize;
    }
    [[maybe_unused]] const bool keepsPlanes = plan.rows.z.steps.x == 0 && plan.rows.z.steps.y == 0;
    if constexpr (std::is_same_v<AnyWarp, NearestWarp>) {
        plan.isPlanar = keepsPlanes;
        return runWarp(warp, plan, {1, 1, 1}, narrowKeysOf(job, false), job, stream);
    } else if constexpr (std::is_same_v<AnyWarp, Warp>) {
        plan.isPlanar = keepsPlanes && plan.rows.z.hasWholeSteps() &&
                        fractionBitsOf(static_cast<std::uint64_t>(plan.rows.z.offset)) == 0;
        return runWarp(warp, plan, {2, 2, 2}, job.values<float>(), job, stream);
    } else {
        plan.isPlanar = warp.lengths.z == 1;
        plan.before = {1, 1, 1};
        return runWarp(warp, plan, {4, 4, 4}, job.values<float>(), job, stream);
    }
}

template bool warpInTiles(const NearestWarp&, const WarpBounds*, const OperationArgs&, const Stream&);
template bool warpInTiles(const Warp&, const WarpBounds*, const OperationArgs&, const Stream&);
template bool warpInTiles(const SplineWarp&, const WarpBounds*, const OperationArgs&, const Stream&);

}  // namespace texelscope::cuda
