#pragma once

#include "core/cuda/filters/quads/QuadJob.cuh"
#include "core/cuda/filters/quads/SharedBox.cuh"
#include <optional>

namespace texelscope::cuda {

// A block brings the brick that its tile of the result needs to shared memory, with all channels side by
// side. Each thread then computes columns of four rows.

/// The scalars of one channel around a place in a brick, by their offsets in texels.
template <class Value>
struct BrickView {
    constexpr Value operator()(const Int3& offset) const { return values[place + offset.dot(strides)]; }
    constexpr BrickView moved(const Int3& offset) const {
        return {values, place + offset.dot(strides), strides};
    }

    const Value* values;
    int place;
    Int3 strides;
};

/// The sizes of a tile and of its brick, in scalars.
struct TileLayout {
    constexpr TileLayout(const Int3& tileSize, const Int3& brickSize)
        : tile(tileSize), brick(brickSize), rowsOfPlane(brick.y), pitch(brick.x + 1),
          planePitch((pitch * brick.y) | 1) {}

    /// The brick's length in shared memory. A kernel may use two more values after it.
    constexpr int values() const { return planePitch * brick.z; }
    constexpr Int3 strides(int channelBits) const { return {1 << channelBits, pitch, planePitch}; }
    constexpr int placeOf(const Int3& offset) const { return offset.dot(strides(0)); }

    LaunchShape covering(const Int3& size) const {
        return {dim3(divideRoundingUp(size.x, tile.x), divideRoundingUp(size.y, tile.y),
                     divideRoundingUp(size.z, tile.z)),
                dim3(tileThreads), sizeof(float) * (values() + 2)};
    }

    /// Loads the block's brick, and waits for all its threads.
    template <class Reader>
    __device__ void load(const Reader& in, const Int3& first) const {
        loadBox(in, first,
                {sharedMemory<typename Reader::Value>(), pitch, planePitch, rowsOfPlane, brick.x,
                 brick.y * brick.z});
        __syncthreads();
    }

    /// Writes `columnAt(offset)` for each of this thread's columns in the tile at `corner`.
    template <class Writer, class ColumnAt>
    __device__ void write(const Writer& out, const Int3& corner, const ColumnAt& columnAt) const {
        const int x = column();
        if (corner.x + (x & ~31) >= out.box.end.x) return;
        const int rowBits = __ffs(tile.x) - 1;
        const int planeBits = __ffs(tile.y) - 1;
        const int rows = min(tile.z, out.box.end.z - corner.z) << planeBits;
        // A warp lies in one plane, and is left out only as a whole.
        const int withinWarp = 4 * ((static_cast<int>(threadIdx.x) & 31) >> rowBits);
        for (int row = 4 * (static_cast<int>(threadIdx.x) >> rowBits); row < rows;
             row += (4 * tileThreads) >> rowBits) {
            const Int3 offset{x, row & (tile.y - 1), row >> planeBits};
            if (corner.y + offset.y - withinWarp < out.box.end.y)
                out.writeColumn(columnAt(offset), corner + offset);
        }
    }

    /// The offset along x of all this thread's columns.
    __device__ int column() const { return static_cast<int>(threadIdx.x) & (tile.x - 1); }

    /// The tile's sides are powers of two.
    Int3 tile;
    Int3 brick;
    SmallDivisor rowsOfPlane;
    /// Odd pitches keep neighbouring rows and planes on different banks.
    int pitch;
    int planePitch;
};

/// The tile that covers `size` scalars with the least work, where loading a scalar is 1 and computing one is
/// `work`. `brickOf(tile)` gives a size whose x is whole quads. Nothing if no brick fits in shared memory.
template <class BrickOf>
std::optional<TileLayout> bestTileLayout(const Int3& size, double work, const Stream& stream,
                                         const BrickOf& brickOf) {
    constexpr double blockCost = 2000;
    constexpr double rowCost = 16;
    // With few blocks on a multiprocessor, their loading and their computing overlap less.
    constexpr std::array slowdownByBlocks{2.0, 2.0, 1.5, 1.15, 1.0};
    const cudaDeviceProp& device = stream.device().properties();
    const double mostBytes = std::min<double>(device.sharedMemPerBlockOptin, 112 << 10);
    std::optional<TileLayout> best;
    double leastCost = HUGE_VAL;
    Window{{}, {6, 5, 5}}.forEach([&](const Int3& doublings) {
        const Int3 tile{8 << doublings.x, 4 << doublings.y, 1 << doublings.z};
        if (tile.product() > 8192 || tile.x * tile.y < 4 * 32) return;
        const Int3 brick = brickOf(tile);
        const double bytes = 4 * (((((brick.x + 1.0) * brick.y) + 1) * brick.z) + 2);
        if (bytes > mostBytes) return;
        const Real3 tiles = Int3{divideRoundingUp(size.x, tile.x), divideRoundingUp(size.y, tile.y),
                                 divideRoundingUp(size.z, tile.z)}
                                .as<double>();
        const double blocks = static_cast<double>(device.sharedMemPerMultiprocessor) /
                              (bytes + static_cast<double>(device.reservedSharedMemPerBlock));
        // A narrow tile reads its banks less evenly.
        const double cost = tiles.product() * slowdownByBlocks.at(std::min(static_cast<int>(blocks), 4)) *
                            (tile.x < 32 ? 1.1 : 1) *
                            (blockCost + (bytes / 4) + (rowCost * brick.y * brick.z) +
                             (work * std::max(tile.product(), 4 * tileThreads)));
        if (cost >= leastCost) return;
        leastCost = cost;
        best = TileLayout(tile, brick);
    });
    return best;
}

/// Runs `worker(view, texel)`, which gives the results of a column from a view of the inputs around its top.
template <class Coding, class Worker>
__global__ void __launch_bounds__(tileThreads, Worker::blocks)
    windowKernel(const __grid_constant__ QuadJob<Coding> job, const __grid_constant__ TileLayout layout,
                 Int3 margin, const __grid_constant__ Worker worker) {
    using Value = typename Coding::Value;
    auto* const values = sharedMemory<Value>();
    // The least and the largest key follow the brick, for networks that have more inputs than the window.
    if (std::is_integral_v<Value> && threadIdx.x < 2)
        values[layout.values() + threadIdx.x] = sameBits<Value>(0 - threadIdx.x);
    const Int3 corner = job.out.origin() + (blockIndex() * layout.tile);
    layout.load(job.in, corner - margin);
    layout.write(job.out, corner, [&](const Int3& offset) {
        const Int3 top = corner + offset;
        return worker(
            BrickView<Value>{values, layout.placeOf(margin + offset), layout.strides(job.in.channelBits)},
            Int3{top.x >> job.in.channelBits, top.y, top.z});
    });
}

/// Applies an operation with a window tile by tile, and returns false if its bricks do not fit.
/// `workerFor(layout, strides)` gives the kernel's worker.
template <class Coding, class WorkerFor>
bool runWindowKernel(std::string_view doing, const Window& window, const Border& border, const Coding& coding,
                     const OperationArgs& job, const Stream& stream, const WorkerFor& workerFor) {
    if (!hasNarrowScalars(job)) return false;
    // The first array has the most channels, so the others fit if it does.
    for (const QuadJob<Coding>& array : quadJobsOf(job, border, coding)) {
        job.task.throwIfCancelled();
        const int bits = array.in.channelBits;
        const Int3 margin{roundedUp(window.before.x << bits, 4), window.before.y, window.before.z};
        const Int3 halo{margin.x + roundedUp((window.size.x - window.before.x - 1) << bits, 4),
                        window.size.y - 1, window.size.z - 1};
        const std::optional<TileLayout> layout =
            bestTileLayout(array.out.size(), window.size.as<double>().product() / 4, stream,
                           [&](const Int3& tile) { return tile + halo; });
        if (!layout) return false;
        const auto worker = workerFor(*layout, layout->strides(bits));
        launch({doing, array.bytes}, windowKernel<Coding, std::remove_const_t<decltype(worker)>>,
               layout->covering(array.out.size()), stream, array, *layout, margin, worker);
    }
    return true;
}

}  // namespace texelscope::cuda
