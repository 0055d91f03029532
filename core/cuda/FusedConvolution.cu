#include "core/cuda/FusedConvolution.h"

#include "core/cuda/Launch.cuh"

// A block takes a tile of x and y and marches it along z, so the volume is read and written once.
// Each plane is fetched into shared memory and filtered there along x and then y. The result is added
// into the running sums of every output plane that it touches, which live in registers. Meanwhile
// the next plane's fetches are already in flight.

namespace texelscope::cuda {
namespace {

constexpr int maxFusedRadius = 16;
constexpr int tileWidth = 64;
constexpr int threadRows = 8;
constexpr int fusedThreads = tileWidth * threadRows;

template <int Radius>
struct Tiling {
    /// How many rows a thread carries. Each costs 2 × Radius registers for its running sums.
    static constexpr int carried = std::min(36 / Radius, 4);
    static constexpr int height = threadRows * carried;

    static constexpr int inputWidth = tileWidth + (2 * Radius);
    static constexpr int inputHeight = height + (2 * Radius);
    /// A thread fetches one column of the input, from every `fetchRows`th row.
    static constexpr int fetchRows = fusedThreads / inputWidth;
    static constexpr int fetches = divideRoundingUp(inputHeight, fetchRows);

    /// Along x a thread makes `run` neighbours from whole float4s. Neighbouring threads take
    /// neighbouring rows, and an odd number of float4s in a row keeps them on different banks.
    static constexpr int run = 8;
    static constexpr int runQuads = divideRoundingUp(run + (2 * Radius), 4);
    static constexpr int inputQuads = divideRoundingUp(inputWidth, 4) | 1;
    static constexpr int middleQuads = (tileWidth / 4) | 1;
    static_assert(inputHeight * (tileWidth / run) <= fusedThreads);
};

/// From the centre outwards, since the kernels are symmetric.
using HalfWeights = std::array<float, maxFusedRadius + 1>;

struct FusedJob {
    cudaTextureObject_t in;
    Rescale rescale;
    Vector3<HalfWeights> weights;
    Box box;
    int planesPerBlock;
    cudaSurfaceObject_t out;
};

template <int Radius>
__device__ float weightOf(const HalfWeights& weights, int tap) {
    return weights[tap < Radius ? Radius - tap : tap - Radius];
}

template <int Radius>
__device__ float dot(const HalfWeights& weights, const float* values) {
    float sum = weightOf<Radius>(weights, 0) * values[0];
#pragma unroll
    for (int tap = 1; tap <= 2 * Radius; ++tap) sum += weightOf<Radius>(weights, tap) * values[tap];
    return sum;
}

template <int Radius>
__device__ void filterRun(const HalfWeights& weights, const float4* in, float4* out) {
    using Tile = Tiling<Radius>;
    float values[4 * Tile::runQuads];
#pragma unroll
    for (int quad = 0; quad < Tile::runQuads; ++quad) {
        const float4 four = in[quad];
        memcpy(&values[4 * quad], &four, sizeof four);
    }
#pragma unroll
    for (int quad = 0; quad < Tile::run / 4; ++quad) {
        const float* const first = &values[4 * quad];
        out[quad] = {dot<Radius>(weights, first), dot<Radius>(weights, first + 1),
                     dot<Radius>(weights, first + 2), dot<Radius>(weights, first + 3)};
    }
}

/// Adds a plane's value to the sums of the outputs around it, and returns the one that it completes.
template <int Radius>
__device__ float advance(const HalfWeights& weights, float value, float* sums) {
    const float complete = sums[0] + (weights[Radius] * value);
#pragma unroll
    for (int tap = 1; tap < 2 * Radius; ++tap)
        sums[tap - 1] = sums[tap] + (weightOf<Radius>(weights, tap) * value);
    sums[(2 * Radius) - 1] = weights[Radius] * value;
    return complete;
}

template <class T, int Radius>
__global__ void __launch_bounds__(fusedThreads) fusedKernel(const __grid_constant__ FusedJob job) {
    using Tile = Tiling<Radius>;
    __shared__ float4 input[Tile::fetchRows * Tile::fetches][Tile::inputQuads];
    __shared__ float4 middle[Tile::inputHeight][Tile::middleQuads];

    const int thread = static_cast<int>(threadIdx.x);
    const Int3 block = Vector3<unsigned int>{blockIdx.x, blockIdx.y, blockIdx.z}.as<int>();
    const Int3 corner =
        job.box.begin + Int3{block.x * tileWidth, block.y * Tile::height, block.z * job.planesPerBlock};
    const int endZ = min(corner.z + job.planesPerBlock, job.box.end.z);

    const int fetchColumn = thread % Tile::inputWidth;
    const int fetchRow = thread / Tile::inputWidth;
    const bool fetching = fetchRow < Tile::fetchRows;
    const float fetchX = static_cast<float>(corner.x - Radius + fetchColumn) + 0.5F;
    const float fetchY = static_cast<float>(corner.y - Radius + fetchRow) + 0.5F;
    T fetched[Tile::fetches];
    const auto fetchPlane = [&](int z) {
#pragma unroll
        for (int index = 0; index < Tile::fetches; ++index)
            fetched[index] = tex3D<T>(job.in, fetchX, fetchY + static_cast<float>(index * Tile::fetchRows),
                                      static_cast<float>(z) + 0.5F);
    };
    const auto storePlane = [&](const auto& toValue) {
#pragma unroll
        for (int index = 0; index < Tile::fetches; ++index)
            reinterpret_cast<float*>(input[fetchRow + (index * Tile::fetchRows)])[fetchColumn] =
                toValue(fetched[index]);
    };

    const int runRow = thread % Tile::inputHeight;
    const int runQuad = thread / Tile::inputHeight * (Tile::run / 4);
    const int column = thread % tileWidth;
    const int firstRow = thread / tileWidth * Tile::carried;
    const int rowsToWrite = corner.x + column < job.box.end.x ? job.box.end.y - corner.y - firstRow : 0;
    const bool plain = job.rescale.isIdentity();
    float sums[Tile::carried][2 * Radius] = {};

    if (fetching) fetchPlane(corner.z - Radius);
    for (int z = corner.z - Radius; z < endZ + Radius; ++z) {
        if (fetching) {
            if (plain)
                storePlane([](T stored) { return static_cast<float>(stored); });
            else
                storePlane([&](T stored) { return job.rescale.toFloat(stored); });
            fetchPlane(z + 1);
        }
        __syncthreads();
        if (runQuad < tileWidth / 4)
            filterRun<Radius>(job.weights.x, &input[runRow][runQuad], &middle[runRow][runQuad]);
        __syncthreads();

        float values[Tile::carried + (2 * Radius)];
#pragma unroll
        for (int row = 0; row < Tile::carried + (2 * Radius); ++row)
            values[row] = reinterpret_cast<const float*>(middle[firstRow + row])[column];
#pragma unroll
        for (int row = 0; row < Tile::carried; ++row) {
            const float result =
                advance<Radius>(job.weights.z, dot<Radius>(job.weights.y, &values[row]), sums[row]);
            if (row < rowsToWrite && z - Radius >= corner.z)
                surf3Dwrite(result, job.out, (corner.x + column) * static_cast<int>(sizeof(float)),
                            corner.y + firstRow + row, z - Radius);
        }
    }
}

/// Cutting z into runs gives more blocks, but each run must first read the planes before it.
int bestPlanesPerBlock(std::int64_t tiles, int depth, int radius, std::int64_t blocksAtOnce) {
    const auto cost = [&](int planes) {
        return divideRoundingUp(tiles * divideRoundingUp(depth, planes), blocksAtOnce) *
               (planes + (2 * radius));
    };
    int best = depth;
    for (int runs = 2; runs <= std::min(depth, 64); ++runs)
        if (cost(divideRoundingUp(depth, runs)) < cost(best)) best = divideRoundingUp(depth, runs);
    return best;
}

template <class T, int Radius>
std::function<void()> prepareAtRadius(int radius, FusedJob job, const Stream& stream) {
    if constexpr (Radius > 1) {
        if (radius < Radius) return prepareAtRadius<T, Radius - 1>(radius, job, stream);
    }
    int blocksPerMultiprocessor = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocksPerMultiprocessor, fusedKernel<T, Radius>,
                                                        fusedThreads, 0),
          "loading a kernel");
    const Int3 size = job.box.end - job.box.begin;
    const int across = divideRoundingUp(size.x, tileWidth);
    const int down = divideRoundingUp(size.y, Tiling<Radius>::height);
    job.planesPerBlock = bestPlanesPerBlock(std::int64_t{across} * down, size.z, Radius,
                                            std::int64_t{blocksPerMultiprocessor} *
                                                stream.device().properties().multiProcessorCount);
    const LaunchShape shape{dim3(across, down, divideRoundingUp(size.z, job.planesPerBlock)),
                            dim3(fusedThreads)};
    return [=, &stream] { launch("filtering", fusedKernel<T, Radius>, shape, stream, job); };
}

}  // namespace

std::function<void()> prepareFusedConvolution(const Operand& in, const Separable& kernel,
                                              const Region& region, const ArrayStorage& out,
                                              const Stream& stream) {
    const ImageShape& shape = in.storage->shape();
    const int radius = kernel.radius().x;
    const bool oneRadius =
        kernel.radius() == Int3{radius, radius, radius} && radius >= 1 && radius <= maxFusedRadius;
    if (!oneRadius || shape.channels != 1 || shape.size.z == 1 || kernel.border != Address::Clamp) return {};

    FusedJob job{.in = ArrayStorage::of(*in.storage).channel(0).texture,
                 .rescale = in.rescale,
                 .box = Box(region),
                 .out = out.parts().front().surface.value().get()};
    for (int axis = 0; axis < 3; ++axis)
        std::copy_n(kernel.weights[axis].begin() + radius, radius + 1, job.weights[axis].begin());
    return visitFetched(shape.type, [&]<class T>() -> std::function<void()> {
        if constexpr (sizeof(T) == 8)
            return {};
        else
            return prepareAtRadius<T, maxFusedRadius>(radius, job, stream);
    });
}

}  // namespace texelscope::cuda
