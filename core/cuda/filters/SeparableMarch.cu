#include "core/cuda/filters/March.cuh"
#include "core/cuda/filters/Operations.h"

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
    /// The radius along z, which may be less than the others. Beyond it the weights are 0.
    int depthRadius = 0;
    /// An unsharp mask is the blur times minus its amount, which is in the weights, plus this times the
    /// value.
    bool sharpens = false;
    float ofValue = 0;
};

/// Adds a value that is not finite, which a weight of 0 must not spread.
struct CarefulTaps {
    __device__ float start(int axis, int distance, float value) const {
        return add(axis, distance, value, 0);
    }
    __device__ float add(int axis, int distance, float value, float total) const {
        return taps->add(axis, distance, distance <= taps->depthRadius ? value : 0, total);
    }

    const WeightedTaps* taps;
};

struct LeastTaps {
    using Coding = KeyCoding<std::uint32_t>;
    static constexpr int mostRadius = 8;

    __device__ static std::uint32_t start(int /*axis*/, int /*distance*/, std::uint32_t key) { return key; }
    __device__ static std::uint32_t add(int /*axis*/, int /*distance*/, std::uint32_t key,
                                        std::uint32_t least) {
        return min(key, least);
    }

    int depthRadius = 0;
};

template <int Radius, class Taps, class Value>
__device__ Value combined(const Taps& taps, int axis, const Value* values) {
    Value total = taps.start(axis, Radius, values[0]);
    UNROLL
    for (int tap = 1; tap <= 2 * Radius; ++tap) total = taps.add(axis, abs(tap - Radius), values[tap], total);
    return total;
}

template <int Radius, class Taps, class Value>
__device__ void filterRun(const Taps& taps, const Quad<Value>* in, Quad<Value>* out) {
    using Tile = Tiling<Radius>;
    std::array<Value, std::size_t{4} * Tile::runQuads> values;
    UNROLL
    for (int quad = 0; quad < Tile::runQuads; ++quad) in[quad].copyTo(&values[4 * quad]);
    UNROLL
    for (int quad = 0; quad < Tile::run / 4; ++quad) {
        const auto at = [&](int index) { return combined<Radius>(taps, 0, &values[(4 * quad) + index]); };
        out[quad] = {at(0), at(1), at(2), at(3)};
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

/// Takes one plane's values of a column into their totals, and returns the results that this completes.
template <int Radius, class Taps, class Value, class Totals>
__device__ Four<Value> advanceColumn(const Taps& taps, const Four<Value>& values, Totals& totals) {
    const auto advanceAll = [&](const auto& by) {
        Four<Value> results{};
        UNROLL for (int row = 0; row < 4; ++row) results[row] =
            advanceTotals<Radius>(by, values[row], totals[row].data());
        return results;
    };
    if constexpr (std::is_same_v<Taps, WeightedTaps>) {
        if (taps.depthRadius < Radius && !isfinite((values[0] + values[1]) + (values[2] + values[3])))
            return advanceAll(CarefulTaps{&taps});
    }
    return advanceAll(taps);
}

template <class Taps, int Radius>
__global__ void __launch_bounds__(Tiling<Radius>::threads, Radius <= 2 ? 2 : 1)
    separableKernel(const __grid_constant__ MarchJob<typename Taps::Coding> job,
                    const __grid_constant__ Taps taps) {
    using Tile = Tiling<Radius>;
    using Value = typename Taps::Coding::Value;
    using Fetcher = PlaneFetcher<typename Taps::Coding, Tile::inputWidth, Tile::inputHeight, Tile::threads>;
    __shared__ std::array<std::array<Quad<Value>, Tile::inputQuads>, Fetcher::rows> input;
    __shared__ std::array<std::array<Quad<Value>, Tile::middleQuads>, Tile::inputHeight> middle;

    const int thread = static_cast<int>(threadIdx.x);
    const Int3 corner = job.corner(Tile::width, Tile::height);
    const int runRow = thread % Tile::inputHeight;
    const int runQuad = thread / Tile::inputHeight * (Tile::run / 4);
    const int column = thread % Tile::width;
    const int firstRow = thread / Tile::width * Tile::carried;

    std::array<std::array<Value, std::size_t{2} * Radius>, Tile::carried> totals{};

    Fetcher fetcher(job, corner - Int3{Radius, Radius, taps.depthRadius});
    for (int z = corner.z - Radius - taps.depthRadius, end = job.endOf(corner); z < end; ++z) {
        fetcher.template advance<4 * Tile::inputQuads>(reinterpret_cast<Value*>(&input));
        __syncthreads();
        if (runQuad < Tile::width / 4)
            filterRun<Radius>(taps, &input[runRow][runQuad], &middle[runRow][runQuad]);
        if constexpr (std::is_same_v<Taps, WeightedTaps>) {
            if (taps.sharpens) {
                UNROLL for (int row = 0; row < Tile::carried; ++row) {
                    const float value =
                        reinterpret_cast<const float*>(&input[firstRow + row + Radius])[column + Radius];
                    totals[row][Radius] = __fmaf_rn(taps.ofValue, value, totals[row][Radius]);
                }
            }
        }
        __syncthreads();

        std::array<Value, Tile::carried + (2 * Radius)> values;
        UNROLL
        for (int row = 0; row < Tile::carried + (2 * Radius); ++row)
            values[row] = reinterpret_cast<const Value*>(&middle[firstRow + row])[column];
        Four<Value> ofPlane{};
        UNROLL for (int row = 0; row < Tile::carried; ++row) ofPlane[row] =
            combined<Radius>(taps, 1, &values[row]);
        const Four<Value> results = advanceColumn<Radius>(taps, ofPlane, totals);
        if (z >= corner.z) job.quads.writeColumn(results, {corner.x + column, corner.y + firstRow, z});
    }
}

template <class Taps, int Radius = Taps::mostRadius>
void launchAtRadius(int radius, const Taps& taps, const MarchJob<typename Taps::Coding>& job,
                    const Stream& stream) {
    using Tile = Tiling<Radius>;
    if (radius == Radius)
        launchMarch("filtering along all axes", separableKernel<Taps, Radius>,
                    {Tile::width, Tile::height, Tile::threads, Radius}, stream, job, taps);
    else if constexpr (Radius > 1)
        launchAtRadius<Taps, Radius - 1>(radius, taps, job, stream);
}

}  // namespace

bool march(const Convolution& convolution, const OperationArgs& job, const Stream& stream) {
    const Window& window = convolution.window;
    const int radius = marchingRadius(
        {{window.before.x, window.before.y, window.before.x}, {window.size.x, window.size.y, window.size.x}},
        job);
    const int depthRadius = window.before.z;
    if (radius > WeightedTaps::mostRadius || depthRadius == 0 || depthRadius > radius ||
        window.size.z != (2 * depthRadius) + 1)
        return false;
    const double amount = convolution.sharpening.value_or(-1);
    WeightedTaps taps{.depthRadius = depthRadius,
                      .sharpens = convolution.sharpening.has_value(),
                      .ofValue = static_cast<float>(1 + amount)};
    for (int axis = 0; axis < 3; ++axis)
        for (int distance = 0; distance <= window.before[axis]; ++distance)
            taps.weights.at(axis).at(distance) = static_cast<float>(
                convolution.weights[axis][window.before[axis] + distance] * (axis == 2 ? -amount : 1));
    forEachChannel<MarchJob>(job, convolution.border, job.values<float>(),
                             [&](const auto& channel) { launchAtRadius(radius, taps, channel, stream); });
    return true;
}

bool march(const MinMaxFilter& extreme, const OperationArgs& job, const Stream& stream) {
    const int radius = marchingRadius(extreme.window, job);
    if (radius == 0 || radius > LeastTaps::mostRadius) return false;
    forEachChannel<MarchJob>(
        job, extreme.border, narrowKeysOf(job, extreme.largest),
        [&](const auto& channel) { launchAtRadius(radius, LeastTaps{radius}, channel, stream); });
    return true;
}

}  // namespace texelscope::cuda
