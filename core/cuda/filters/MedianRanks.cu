#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/quads/SharedBox.cuh"
#include <cub/block/block_radix_sort.cuh>

namespace texelscope::cuda {
namespace {

// A block sorts all the keys of a brick once. For each index of its tile along each axis, a row of bits then
// tells which of the sorted keys lie in the windows at that index. A window is the intersection of three such
// rows, so its median is found by counting bits, 32 keys at a time.

using RankJob = ChannelJob<KeyCoding<std::uint32_t>>;

constexpr int mostRankRows = 65;

struct RankPlan {
    RankPlan(const Window& own, const Int3& tileSize)
        : window(own), tile(tileSize), brick(tile + window.size - Int3{1, 1, 1}), width(brick.x),
          height(brick.y) {}

    __device__ Int3 offsetOf(int place) const {
        const auto [row, x] = width.divide(place);
        const auto [z, y] = height.divide(row);
        return {x, y, z};
    }
    /// The row of bits of an axis's first index.
    constexpr int firstRow(int axis) const { return (axis > 0 ? tile.x : 0) + (axis > 1 ? tile.y : 0); }

    Window window;
    Int3 tile;
    Int3 brick;
    SmallDivisor width;
    SmallDivisor height;
};

/// Transposes the 32 × 32 bits that a warp holds.
__device__ std::uint32_t transposedBits(std::uint32_t bits) {
    std::uint32_t low = 0xffff;
    UNROLL for (unsigned int step = 16; step > 0; step /= 2, low ^= low << step) {
        const std::uint32_t other = __shfl_xor_sync(~0U, bits, static_cast<int>(step));
        bits = (threadIdx.x & step) != 0 ? (bits & ~low) | ((other >> step) & low)
                                         : (bits & low) | ((other << step) & ~low);
    }
    return bits;
}

/// The index of the bit that has `rank` bits before it, among those that three rows all have.
__device__ int findCommonBit(const uint4* x, const uint4* y, const uint4* z, int rank) {
    for (int index = 0;; ++index) {
        const auto [a, b, c] = std::array<uint4, 3>{x[index], y[index], z[index]};
        const Four<std::uint32_t> words{a.x & b.x & c.x, a.y & b.y & c.y, a.z & b.z & c.z, a.w & b.w & c.w};
        const int count = __popc(words[0]) + __popc(words[1]) + __popc(words[2]) + __popc(words[3]);
        if (rank >= count) {
            rank -= count;
            continue;
        }
        int word = 0;
        std::uint32_t bits = words[0];
        UNROLL for (int next = 1; next < 4; ++next) {
            if (rank < __popc(bits)) break;
            rank -= __popc(bits);
            bits = words[next];
            word = next;
        }
        for (; rank > 0; --rank) bits &= bits - 1;
        return (128 * index) + (32 * word) + __ffs(static_cast<int>(bits)) - 1;
    }
}

template <int Items>
struct RankMemory {
    static constexpr int keys = Items * tileThreads;
    using Sort = cub::BlockRadixSort<std::uint32_t, tileThreads, Items, std::uint16_t, 5>;
    struct Tables {
        /// A spare quad keeps neighbouring rows on different banks.
        std::array<std::array<uint4, (keys / 128) + 1>, mostRankRows> rows;
        std::array<std::uint16_t, keys> places;
    };

    union {
        typename Sort::TempStorage sorting;
        Tables tables;
    };
    /// The bits in which any two keys differ.
    std::uint32_t varying;
};

/// The places of a brick's keys in sorted order, striped over the block's threads.
template <int Items>
__device__ void sortBrick(const RankJob& job, const RankPlan& plan, const Int3& first,
                          RankMemory<Items>& memory,
                          std::uint16_t (&places)[Items]) {  // NOLINT: CUB takes arrays.
    std::uint32_t keys[Items];                               // NOLINT: CUB takes arrays.
    const std::uint32_t corner = job.in(first);
    std::uint32_t varying = 0;
    if (threadIdx.x == 0) memory.varying = 0;
    __syncthreads();
    UNROLL for (int item = 0; item < Items; ++item) {
        places[item] = (item * tileThreads) + threadIdx.x;
        keys[item] =
            places[item] < plan.brick.product() ? job.in(first + plan.offsetOf(places[item])) : corner;
        varying |= keys[item] ^ corner;
    }
    atomicOr(&memory.varying, varying);
    __syncthreads();
    const auto bits = static_cast<int>(memory.varying == 0 ? 1 : memory.varying);
    typename RankMemory<Items>::Sort(memory.sorting)
        .SortBlockedToStriped(keys, places, __ffs(bits) - 1, 32 - __clz(bits));
    __syncthreads();
}

template <int Items>
__global__ void __launch_bounds__(tileThreads, 3)
    rankKernel(const __grid_constant__ RankJob job, const __grid_constant__ RankPlan plan) {
    __shared__ RankMemory<Items> memory;
    auto& [rows, sortedPlaces] = memory.tables;
    const auto thread = static_cast<int>(threadIdx.x);
    const Int3 corner = job.box.begin + (blockIndex() * plan.tile);
    const Int3 first = corner - plan.window.before;

    std::uint16_t places[Items];  // NOLINT: CUB takes arrays.
    sortBrick(job, plan, first, memory, places);
    UNROLL for (int item = 0; item < Items; ++item) sortedPlaces[(item * tileThreads) + thread] =
        places[item];
    for (int rank = thread; rank < RankMemory<Items>::keys; rank += tileThreads) {
        const int place = sortedPlaces[rank];
        const Int3 offset = plan.offsetOf(place);
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            const int side = plan.window.size[axis];
            const std::uint64_t indices =
                place < plan.brick.product() ? ((1ULL << side) - 1) << offset[axis] >> (side - 1) : 0;
            const std::uint32_t word = transposedBits(static_cast<std::uint32_t>(indices));
            if (thread % 32 < plan.tile[axis])
                reinterpret_cast<std::uint32_t*>(&rows[plan.firstRow(axis) + (thread % 32)])[rank / 32] =
                    word;
        }
    }
    __syncthreads();

    for (int index = thread; index < plan.tile.product(); index += tileThreads) {
        const Int3 own{index % plan.tile.x, index / plan.tile.x % plan.tile.y,
                       index / plan.tile.x / plan.tile.y};
        const Int3 texel = corner + own;
        if (texel.x >= job.box.end.x || texel.y >= job.box.end.y || texel.z >= job.box.end.z) continue;
        const int rank = findCommonBit(rows[own.x].data(), rows[plan.firstRow(1) + own.y].data(),
                                       rows[plan.firstRow(2) + own.z].data(), plan.window.size.product() / 2);
        job.write(job.in(first + plan.offsetOf(sortedPlaces[rank])), texel);
    }
}

dim3 tilesOver(const Int3& size, const Int3& tile) {
    return {static_cast<unsigned int>(divideRoundingUp(size.x, tile.x)),
            static_cast<unsigned int>(divideRoundingUp(size.y, tile.y)),
            static_cast<unsigned int>(divideRoundingUp(size.z, tile.z))};
}

/// The tile whose brick has at most `keys` keys and that covers a size with the least work, and that work.
std::pair<Int3, double> bestRankTile(const Int3& size, const Int3& sides, int keys) {
    // Sorting a key takes about as long as this many steps of a search.
    constexpr double sortCost = 1500;
    std::pair<Int3, double> best{{}, HUGE_VAL};
    Window{{-1, -1, 0}, {std::min(size.x, 32), std::min(size.y, 32), 1}}.forEach([&](Int3 tile) {
        const int planes = keys / ((tile.x + sides.x - 1) * (tile.y + sides.y - 1));
        tile.z = std::min({planes - sides.z + 1, size.z, 32, mostRankRows - tile.x - tile.y});
        if (tile.z < 1) return;
        const dim3 tiles = tilesOver(size, tile);
        const double cost =
            1.0 * tiles.x * tiles.y * tiles.z * keys * (sortCost + roundedUp(tile.product(), tileThreads));
        if (cost < best.second) best = {tile, cost};
    });
    return best;
}

}  // namespace

bool applyByRanks(const Median& median, const OperationArgs& job, const Stream& stream) {
    constexpr int fewItems = 7;
    constexpr int manyItems = 17;
    const Int3 size = job.region.size().as<int>();
    const auto few = bestRankTile(size, median.window.size, fewItems * tileThreads);
    const auto many = bestRankTile(size, median.window.size, manyItems * tileThreads);
    const bool takesFew = few.second < many.second;
    const Int3 tile = takesFew ? few.first : many.first;
    // With few windows in a brick, bisecting each of them is quicker than sorting it.
    if (!hasNarrowScalars(job) || tile.product() < 8) return false;
    const RankPlan plan(median.window, tile);
    forEachChannel(job, median.border, narrowKeysOf(job, false), [&](const RankJob& channel) {
        launch({"ranking windows", channel.bytes}, takesFew ? rankKernel<fewItems> : rankKernel<manyItems>,
               {tilesOver(size, plan.tile), dim3(tileThreads)}, stream, channel, plan);
    });
    return true;
}

}  // namespace texelscope::cuda
