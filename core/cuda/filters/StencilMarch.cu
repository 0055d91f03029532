#include "core/cuda/filters/March.cuh"
#include "core/cuda/filters/Operations.h"

// Planes alternate between two buffers of shared memory, so one barrier for each is enough.

namespace texelscope::cuda {
namespace {

constexpr int derivativeRows = 4;
constexpr MarchShape derivativeTile{64, 4 * derivativeRows, 256, 1};

template <bool IsLinear, Derivative::Kind Kind, bool IsPadded = false>
__global__ void __launch_bounds__(derivativeTile.threads, IsPadded ? 2 : 3)
    derivativeKernel(const __grid_constant__ MarchJob<ValueCoding<float>> job,
                     const __grid_constant__ Derivative derivative) {
    constexpr int width = derivativeTile.width;
    constexpr int pitch = width + 2;
    using Fetcher =
        PlaneFetcher<ValueCoding<float>, pitch, derivativeTile.height + 2, derivativeTile.threads, IsLinear>;
    __shared__ std::array<std::array<float, std::size_t{pitch} * Fetcher::rows>, 2> planes;

    const Int3 corner = job.corner(width, derivativeTile.height);
    const int column = static_cast<int>(threadIdx.x) % width;
    const int firstRow = static_cast<int>(threadIdx.x) / width * derivativeRows;
    const int rowsToWrite = corner.x + column < job.box.end.x ? job.box.end.y - corner.y - firstRow : 0;
    std::array<PlaneTerms<float>, derivativeRows> back{};
    std::array<PlaneTerms<float>, derivativeRows> own{};

    Fetcher fetcher(job, corner - Int3{1, 1, 1});
    for (int z = corner.z - 2, end = job.endOf(corner); z < end; ++z) {
        float* const plane = planes[z & 1].data();
        fetcher.template advance<pitch>(plane);
        __syncthreads();
        std::array<PlaneTerms<float>, derivativeRows> front;
        UNROLL
        for (int row = 0; row < derivativeRows; ++row)
            front[row] = Derivative::termsOf<float>(Kind, [&](int x, int y) {
                return plane[((firstRow + row + y + 1) * pitch) + column + x + 1];
            });
        UNROLL
        for (int row = 0; row < derivativeRows; ++row) {
            const Int3 top{corner.x + column, corner.y + firstRow, z};
            const Float3 padding = IsPadded ? derivative.paddingAt<float>(top + Int3{0, row, 0}) : Float3();
            if (row < rowsToWrite && z >= corner.z)
                job.template store<IsLinear>(
                    Derivative::resultOf(Kind, back[row], own[row], front[row], padding), top, row);
        }
        back = own;
        own = front;
    }
}

constexpr int medianWidth = 32;
constexpr int medianHeight = 8;

template <bool IsLinear, int Side>
__global__ void __launch_bounds__(medianWidth* medianHeight)
    medianKernel(const __grid_constant__ MarchJob<KeyCoding<std::uint32_t>> job) {
    constexpr int pitch = medianWidth + Side - 1;
    using Fetcher = PlaneFetcher<KeyCoding<std::uint32_t>, pitch, medianHeight + Side - 1,
                                 medianWidth * medianHeight, IsLinear>;
    __shared__ std::array<std::array<std::uint32_t, std::size_t{pitch} * Fetcher::rows>, 2> planes;

    const Int3 corner = job.corner(medianWidth, medianHeight);
    const Int3 own{static_cast<int>(threadIdx.x) % medianWidth, static_cast<int>(threadIdx.x) / medianWidth,
                   0};
    Int3 texel = corner + own;
    const bool writes = texel.x < job.box.end.x && texel.y < job.box.end.y;

    Fetcher fetcher(job, corner - Int3{Side / 2, Side / 2, Side / 2});
    int turn = 0;
    const auto nextPlane = [&] {
        std::uint32_t* const plane = planes[turn ^= 1].data();
        fetcher.template advance<pitch>(plane);
        __syncthreads();
        return [first = &plane[(own.y * pitch) + own.x]](int x, int y) { return first[(y * pitch) + x]; };
    };
    MedianColumn<std::uint32_t, Side> column(nextPlane);
    for (const int end = job.endOf(corner); texel.z < end; texel.z += 2) {
        const auto [first, second] = column.advance(nextPlane);
        if (writes) job.template store<IsLinear>(first, texel);
        if (writes && texel.z + 1 < end) job.template store<IsLinear>(second, texel + Int3{0, 0, 1});
    }
}

template <bool IsLinear>
auto derivativeKernelOf(const Derivative& derivative) {
    if (derivative.kind != Derivative::Kind::Sobel)
        return derivativeKernel<IsLinear, Derivative::Kind::Laplace>;
    return derivative.isPadded() ? derivativeKernel<IsLinear, Derivative::Kind::Sobel, true>
                                 : derivativeKernel<IsLinear, Derivative::Kind::Sobel>;
}

template <bool IsLinear>
auto medianKernelOf(int side) {
    return side == 3 ? medianKernel<IsLinear, 3> : medianKernel<IsLinear, 5>;
}

}  // namespace

bool march(const Derivative& derivative, const OperationArgs& job, const Stream& stream) {
    if (marchingRadius(derivative.window, job) == 0 ||
        !derivative.suitsFloats(job.in().storage->shape().type))
        return false;
    const auto [coding, border] = job.withoutIntercept(derivative.border);
    forEachChannel<MarchJob>(job, border, coding, [&](const auto& channel) {
        const auto kernel =
            channel.isLinear() ? derivativeKernelOf<true>(derivative) : derivativeKernelOf<false>(derivative);
        launchMarch("differentiating", kernel, derivativeTile, stream, channel, derivative);
    });
    return true;
}

bool march(const Median& median, const OperationArgs& job, const Stream& stream) {
    const int side = median.sideOfNetwork();
    if (side == 0 || marchingRadius(median.window, job) == 0) return false;
    forEachChannel<MarchJob>(job, median.border, narrowKeysOf(job, false), [&](const auto& channel) {
        launchMarch("sorting windows",
                    channel.isLinear() ? medianKernelOf<true>(side) : medianKernelOf<false>(side),
                    {medianWidth, medianHeight, medianWidth * medianHeight, side / 2}, stream, channel);
    });
    return true;
}

}  // namespace texelscope::cuda
