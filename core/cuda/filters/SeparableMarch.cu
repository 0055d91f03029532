#include "core/cuda/filters/March.cuh"
#include "core/cuda/filters/Operations.h"

// A plane is filtered in shared memory along x and then y. The result goes into the running totals of every
// output plane that it touches, which live in registers.

namespace texelscope::cuda {
namespace {

/// Beyond this radius, the running totals of 512 threads would not fit a multiprocessor's registers.
constexpr int mostRadius = 8;

template <int Radius>
struct Tiling {
    static constexpr int width = 64;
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

struct SharpeningTaps : WeightedTaps {
    float amount = 0;
};

struct LeastTaps {
    using Coding = KeyCoding<std::uint32_t>;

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

template <class Taps, int Radius>
__global__ void __launch_bounds__(Tiling<Radius>::threads, Radius <= 2 ? 2 : 1)
    separableKernel(const __grid_constant__ MarchJob<typename Taps::Coding> job,
                    const __grid_constant__ Taps taps) {
    using Tile = Tiling<Radius>;
    using Value = typename Taps::Coding::Value;
    using Fetcher = PlaneFetcher<typename Taps::Coding, Tile::inputWidth, Tile::inputHeight, Tile::threads>;
    __shared__ std::array<std::array<Quad<Value>, Tile::inputQuads>, Fetcher::rows> input;
    __shared__ std::array<std::array<Quad<Value>, Tile::middleQuads>, Tile::inputHeight> middle;

    constexpr bool sharpens = std::is_same_v<Taps, SharpeningTaps>;
    const int thread = static_cast<int>(threadIdx.x);
    const Int3 corner = job.corner(Tile::width, Tile::height);
    const int runRow = thread % Tile::inputHeight;
    const int runQuad = thread / Tile::inputHeight * (Tile::run / 4);
    const int column = thread % Tile::width;
    const int firstRow = thread / Tile::width * Tile::carried;
    const int rowsToWrite = corner.x + column < job.box.end.x ? job.box.end.y - corner.y - firstRow : 0;
    std::array<std::array<Value, std::size_t{2} * Radius>, Tile::carried> totals{};

    Fetcher fetcher(job, corner - Int3{Radius, Radius, Radius});
    for (int z = corner.z - (2 * Radius), end = job.endOf(corner); z < end; ++z) {
        fetcher.template advance<4 * Tile::inputQuads>(reinterpret_cast<Value*>(&input));
        // The values to sharpen were read a few planes ago, so they come from the cache.
        std::array<std::uint32_t, Tile::carried> centreBits{};
        if constexpr (sharpens) {
            UNROLL for (int row = 0; row < Tile::carried; ++row) centreBits[row] = job.in.plainBits(
                centreOf(corner.x + column), centreOf(corner.y + firstRow + row), centreOf(z));
        }
        __syncthreads();
        if (runQuad < Tile::width / 4)
            filterRun<Radius>(taps, &input[runRow][runQuad], &middle[runRow][runQuad]);
        __syncthreads();

        std::array<Value, Tile::carried + (2 * Radius)> values;
        UNROLL
        for (int row = 0; row < Tile::carried + (2 * Radius); ++row)
            values[row] = reinterpret_cast<const Value*>(&middle[firstRow + row])[column];
        [[maybe_unused]] const auto centres = decodedEach(job.in.coding, centreBits);
        UNROLL
        for (int row = 0; row < Tile::carried; ++row) {
            Value result =
                advanceTotals<Radius>(taps, combined<Radius>(taps, 1, &values[row]), totals[row].data());
            if constexpr (sharpens) result = sharpened(centres[row], result, taps.amount);
            if (row < rowsToWrite && z >= corner.z)
                job.template write<true>(result, {corner.x + column, corner.y + firstRow + row, z});
        }
    }
}

template <class Taps, int Radius = mostRadius>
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
    const int radius = marchingRadius(convolution.window, job);
    if (radius == 0 || radius > mostRadius) return false;
    WeightedTaps taps;
    for (int axis = 0; axis < 3; ++axis)
        std::copy_n(convolution.weights[axis].begin() + radius, radius + 1, taps.weights.at(axis).begin());
    forEachChannel<MarchJob>(job, convolution.border, job.values<float>(), [&](const auto& channel) {
        if (convolution.sharpening)
            launchAtRadius(radius, SharpeningTaps{taps, static_cast<float>(*convolution.sharpening)}, channel,
                           stream);
        else
            launchAtRadius(radius, taps, channel, stream);
    });
    return true;
}

bool march(const MinMaxFilter& extreme, const OperationArgs& job, const Stream& stream) {
    const int radius = marchingRadius(extreme.window, job);
    if (radius == 0 || radius > mostRadius) return false;
    forEachChannel<MarchJob>(
        job, extreme.border, narrowKeysOf(job, extreme.largest),
        [&](const auto& channel) { launchAtRadius(radius, LeastTaps(), channel, stream); });
    return true;
}

}  // namespace texelscope::cuda
