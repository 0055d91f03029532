#include "core/cuda/filters/March.cuh"
#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/quads/Quads.cuh"

// A plane is filtered in shared memory along x and then y. The result goes into the running totals of every
// output plane that it touches, which live in registers.

namespace texelscope::cuda {
namespace {

template <int Radius>
struct Tiling {
    /// Beyond a radius of 8, the running totals of 512 threads would not fit a multiprocessor's registers.
    static constexpr int width = Radius <= 8 ? 64 : 32;
    static constexpr int threadRows = 8;
    static constexpr int threads = width * threadRows;
    /// How many rows a thread carries. Each costs 2 × Radius registers for its running totals.
    static constexpr int carried = 4;
    static constexpr int height = threadRows * carried;
    static constexpr int inputWidth = width + (2 * Radius);
    static constexpr int inputHeight = height + (2 * Radius);

    /// Along x a thread makes `run` neighbours from whole quads. Neighbouring threads take neighbouring rows,
    /// and an odd number of quads in a row keeps them on different banks.
    static constexpr int run = 8;
    static constexpr int runQuads = divideRoundingUp(run + (2 * Radius), 4);
    static constexpr int inputQuads = divideRoundingUp(inputWidth, 4) | 1;
    static constexpr int middleQuads = (width / 4) | 1;
    static_assert(inputHeight * (width / run) <= threads);
};

struct WeightedTaps {
    using Coding = ValueCoding<float>;
    static constexpr int mostRadius = 16;
    static constexpr int depthFor(int radius) { return radius; }

    // The intrinsics say which product is rounded. Left to the compiler, that varies with a texel's place in
    // its tile, and a volume filtered in bricks would differ from the whole in its last bits.
    __device__ float start(int axis, int distance, float value) const {
        return __fmul_rn(weights[axis][distance], value);
    }
    __device__ float add(int axis, int distance, float value, float total) const {
        return __fmaf_rn(weights[axis][distance], value, total);
    }

    /// The weights along each axis, from the centre outwards.
    std::array<std::array<float, mostRadius + 1>, 3> weights{};
};

/// Weights that reach half as far along z, as those for a stack of thick slices often do.
struct ShallowTaps : WeightedTaps {
    static constexpr int mostRadius = 8;
    static constexpr int depthFor(int radius) { return (radius + 1) / 2; }
};

/// Weights that may reach less far along z than the kernel's totals do, and that may sharpen.
struct FlexibleTaps : WeightedTaps {
    static constexpr int mostRadius = 8;

    // A weight of 0 must not spread a NaN, so beyond the window the value is 0 too.
    __device__ float masked(int axis, int distance, float value) const {
        return axis == 2 && distance > 1 ? sameBits<float>(sameBits<std::uint32_t>(value) & masks[distance])
                                         : value;
    }
    __device__ float start(int axis, int distance, float value) const {
        return WeightedTaps::start(axis, distance, masked(axis, distance, value));
    }
    __device__ float add(int axis, int distance, float value, float total) const {
        return WeightedTaps::add(axis, distance, masked(axis, distance, value), total);
    }

    std::array<std::uint32_t, mostRadius + 1> masks{};
    /// An unsharp mask is the blur times minus its amount, which is in the weights, plus `ofValue` times the
    /// value.
    bool sharpens = false;
    float ofValue = 0;
};

struct LeastTaps {
    using Coding = KeyCoding<std::uint32_t>;
    static constexpr int mostRadius = 8;
    static constexpr int depthFor(int radius) { return radius; }

    __device__ static std::uint32_t start(int /*axis*/, int /*distance*/, std::uint32_t key) { return key; }
    __device__ static std::uint32_t add(int /*axis*/, int /*distance*/, std::uint32_t key,
                                        std::uint32_t least) {
        return min(key, least);
    }
};

template <int Radius, class Taps, class Value>
__device__ Value combined(const Taps& taps, int axis, const Value* values) {
    Value total = taps.start(axis, Radius, values[0]);
    UNROLL
    for (int tap = 1; tap <= 2 * Radius; ++tap) total = taps.add(axis, abs(tap - Radius), values[tap], total);
    return total;
}

/// Filters the run of a row that begins at the quad `first`, unless that lies beyond the tile.
template <int Radius, class Taps, class Value>
__device__ void filterRun(const Taps& taps, const Quad<Value>* in, Quad<Value>* out, int first) {
    using Tile = Tiling<Radius>;
    if (first >= Tile::width / 4) return;
    std::array<Value, std::size_t{4} * Tile::runQuads> values;
    UNROLL
    for (int quad = 0; quad < Tile::runQuads; ++quad) in[first + quad].copyTo(&values[4 * quad]);
    UNROLL
    for (int quad = 0; quad < Tile::run / 4; ++quad) {
        const auto at = [&](int index) { return combined<Radius>(taps, 0, &values[(4 * quad) + index]); };
        out[first + quad] = {at(0), at(1), at(2), at(3)};
    }
}

/// Adds a plane's value to the totals of the outputs around it, and returns the one that it completes.
template <int Radius, class Taps, class Value>
__device__ Value advanceTotals(const Taps& taps, Value value, Value* totals) {
    const Value complete = taps.add(2, Radius, value, totals[0]);
    UNROLL
    for (int tap = 1; tap < 2 * Radius; ++tap)
        totals[tap - 1] = taps.add(2, abs(tap - Radius), value, totals[tap]);
    totals[(2 * Radius) - 1] = taps.start(2, Radius, value);
    return complete;
}

/// For an unsharp mask, adds a column of a plane's inputs to the totals of that plane.
template <int Depth, class Taps, class Row, class Totals>
__device__ void addCentres(const Taps& taps, const Row* rows, int column, Totals& totals) {
    if constexpr (requires { taps.sharpens; }) {
        if (!taps.sharpens) return;
        UNROLL for (int row = 0; row < 4; ++row) totals[row][Depth] =
            __fmaf_rn(taps.ofValue, reinterpret_cast<const float*>(&rows[row])[column], totals[row][Depth]);
    }
}

/// One column of some rows in shared memory.
template <class Value, int Count, class Row>
__device__ std::array<Value, Count> columnOf(const Row* rows, int column) {
    std::array<Value, Count> values;
    UNROLL for (int row = 0; row < Count; ++row) values[row] =
        reinterpret_cast<const Value*>(&rows[row])[column];
    return values;
}

template <class Taps, int Radius, bool IsLinear>
__global__ void __launch_bounds__(Tiling<Radius>::threads, Radius <= 2 ? 2 : 1)
    separableKernel(const __grid_constant__ MarchJob<typename Taps::Coding> job,
                    const __grid_constant__ Taps taps) {
    using Tile = Tiling<Radius>;
    using Value = typename Taps::Coding::Value;
    using Fetcher =
        PlaneFetcher<typename Taps::Coding, Tile::inputWidth, Tile::inputHeight, Tile::threads, IsLinear>;
    __shared__ std::array<std::array<Quad<Value>, Tile::inputQuads>, Fetcher::rows> input;
    __shared__ std::array<std::array<Quad<Value>, Tile::middleQuads>, Tile::inputHeight> middle;

    const int thread = static_cast<int>(threadIdx.x);
    const Int3 corner = job.corner(Tile::width, Tile::height);
    const int runRow = thread % Tile::inputHeight;
    const int runQuad = thread / Tile::inputHeight * (Tile::run / 4);
    const int column = thread % Tile::width;
    const int firstRow = thread / Tile::width * Tile::carried;

    constexpr int depth = Taps::depthFor(Radius);
    std::array<std::array<Value, std::size_t{2} * depth>, Tile::carried> totals{};

    const int rowsToWrite = corner.x + column < job.box.end.x ? job.box.end.y - corner.y - firstRow : 0;

    int plane = corner.z - depth;
    Four<Value> ofPlane{};
    const auto advanceRow = [&](int row) {
        const Value result = advanceTotals<depth>(taps, ofPlane[row], totals[row].data());
        if (row < rowsToWrite && plane - depth >= corner.z)
            job.template store<IsLinear>(result, {corner.x + column, corner.y + firstRow, plane - depth},
                                         row);
    };

    // Beyond a clamped edge the planes are all alike. Each round filters some planes and then repeats the
    // last, which spares a thin stack most of its work.
    const bool clamps = job.in.mode == Address::Clamp;
    Fetcher fetcher(job, {corner.x - Radius, corner.y - Radius, clamps ? max(plane, -1) : plane});
    for (const int end = job.endOf(corner) + depth; plane < end;) {
        const bool leads = clamps && plane < -1;
        const int filteredEnd = clamps ? min(end, job.in.size.z) : end;
        for (const int last = leads ? plane + 1 : filteredEnd; plane < last; ++plane) {
            fetcher.template advance<4 * Tile::inputQuads>(reinterpret_cast<Value*>(&input));
            __syncthreads();
            filterRun<Radius>(taps, input[runRow].data(), middle[runRow].data(), runQuad);
            addCentres<depth>(taps, &input[firstRow + Radius], column + Radius, totals);
            __syncthreads();

            const auto values = columnOf<Value, Tile::carried + (2 * Radius)>(&middle[firstRow], column);
            UNROLL for (int row = 0; row < Tile::carried; ++row) {
                ofPlane[row] = combined<Radius>(taps, 1, &values[row]);
                advanceRow(row);
            }
        }
        _Pragma("unroll 1") for (; plane < (leads ? 0 : end); ++plane) {
            UNROLL for (int row = 0; row < Tile::carried; ++row) advanceRow(row);
        }
    }
}

template <class Taps, int Radius = Taps::mostRadius>
void launchAtRadius(int radius, const Taps& taps, const MarchJob<typename Taps::Coding>& job,
                    const Stream& stream) {
    using Tile = Tiling<Radius>;
    if (radius == Radius)
        launchMarch("filtering along all axes",
                    job.isLinear() ? separableKernel<Taps, Radius, true>
                                   : separableKernel<Taps, Radius, false>,
                    {Tile::width, Tile::height, Tile::threads, Taps::depthFor(Radius)}, stream, job, taps);
    else if constexpr (Radius > 1)
        launchAtRadius<Taps, Radius - 1>(radius, taps, job, stream);
}

template <class Taps>
bool marchWith(const Taps& taps, int radius, const Border& border, const typename Taps::Coding& coding,
               const OperationArgs& job, const Stream& stream) {
    if (radius == 0 || radius > Taps::mostRadius) return false;
    forEachChannel<MarchJob>(job, border, coding,
                             [&](const auto& channel) { launchAtRadius(radius, taps, channel, stream); });
    return true;
}

FlexibleTaps flexibleTapsOf(const WeightedTaps& weights, const Convolution& convolution) {
    FlexibleTaps taps{weights,
                      {},
                      convolution.sharpening.has_value(),
                      static_cast<float>(1 + convolution.sharpening.value_or(0))};
    for (int distance = 0; distance < std::ssize(taps.masks); ++distance)
        taps.masks.at(distance) = distance <= convolution.window.before.z ? ~0U : 0;
    return taps;
}

}  // namespace

bool march(const Convolution& convolution, const OperationArgs& job, const Stream& stream) {
    const Window& window = convolution.window;
    const int radius = marchingRadius(
        {{window.before.x, window.before.y, window.before.x}, {window.size.x, window.size.y, window.size.x}},
        job);
    const int depth = window.before.z;
    if (radius > WeightedTaps::mostRadius || depth == 0 || depth > radius || window.size.z != (2 * depth) + 1)
        return false;
    const double factorAlongZ = -convolution.sharpening.value_or(-1);
    WeightedTaps taps;
    for (int axis = 0; axis < 3; ++axis)
        for (int distance = 0; distance <= window.before[axis]; ++distance)
            taps.weights.at(axis).at(distance) = static_cast<float>(
                convolution.weights[axis][window.before[axis] + distance] * (axis == 2 ? factorAlongZ : 1));
    const auto run = [&](const auto& own) {
        return marchWith(own, radius, convolution.border, job.values<float>(), job, stream);
    };
    if (depth == radius && !convolution.sharpening) return run(taps);
    if (depth == ShallowTaps::depthFor(radius) && !convolution.sharpening) return run(ShallowTaps{taps});
    return run(flexibleTapsOf(taps, convolution));
}

bool march(const MinMaxFilter& extreme, const OperationArgs& job, const Stream& stream) {
    return marchWith(LeastTaps(), marchingRadius(extreme.window, job), extreme.border,
                     narrowKeysOf(job, extreme.largest), job, stream);
}

}  // namespace texelscope::cuda
