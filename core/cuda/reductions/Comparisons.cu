#include "core/cuda/filters/Channels.cuh"
#include "core/cuda/filters/Sliding.cuh"
#include "core/cuda/reductions/Comparisons.h"
#include <cub/block/block_reduce.cuh>
#include <numeric>

namespace texelscope::cuda {
namespace {

constexpr int comparedColumns = 32;
constexpr int comparedRows = 8;

struct ReaderPair {
    ValueReader own;
    ValueReader reference;
};

ReaderPair readersOf(const ComparedRegion& images, const ChannelPair& channels, const ErrorMetric& metric) {
    const auto readerOf = [&](const Operand& image, int channel) {
        const ScalarType type = metric.accessType(image.storage->shape().type);
        return ValueReader(*image.storage, channel, {}, {type, image.rescale, type});
    };
    return {readerOf(images.own, channels.own), readerOf(images.reference, channels.reference)};
}

/// Adds up what a block's threads have, as that block's part.
template <class Sum>
__device__ void storePart(const Sum& own, Sum* parts) {
    using Reduce = cub::BlockReduce<Sum, comparedColumns, cub::BLOCK_REDUCE_WARP_REDUCTIONS, comparedRows>;
    __shared__ typename Reduce::TempStorage scratch;
    const Sum sum = Reduce(scratch).Sum(own);
    if (threadIdx.x + threadIdx.y == 0)
        parts[(((blockIdx.z * gridDim.y) + blockIdx.y) * gridDim.x) + blockIdx.x] = sum;
}

__global__ void errorsKernel(const ReaderPair* __restrict__ pairs, int count, ErrorMetric metric, Box box,
                             ErrorSums* parts) {
    ErrorSums sums;
    forEachTexel(box, [&](const Int3& texel) {
        sums.add(metric, texel, count,
                 [&](int pair) { return std::array{pairs[pair].own(texel), pairs[pair].reference(texel)}; });
    });
    storePart(sums, parts);
}

__device__ void addTerms(Similarity::Terms& sums, const Similarity::Terms& terms) {
    UNROLL for (int term = 0; term < Similarity::termCount; ++term) sums[term] += terms[term];
}

/// The sums of a block's windows within one plane, which go through shared memory.
class PlaneSums {
public:
    static constexpr int width = comparedColumns + Similarity::side - 1;
    static constexpr int height = comparedRows + Similarity::side - 1;

    /// The sums of this thread's window, for a tile whose windows start at `first`.
    __device__ Similarity::Terms of(const ReaderPair& images, const Int3& first, const Int3& sides) {
        const auto x = static_cast<int>(threadIdx.x);
        const auto y = static_cast<int>(threadIdx.y);
        for (int index = (y * comparedColumns) + x; index < width * height;
             index += comparedColumns * comparedRows) {
            const Int3 texel = first + Int3{index % width, index / width, 0};
            m_values[index] = {images.own(texel), images.reference(texel)};
        }
        __syncthreads();
        for (int row = y; row < height; row += comparedRows) {
            Similarity::Terms sums{};
            for (int tap = 0; tap < sides.x; ++tap) {
                const auto [a, b] = m_values[(row * width) + x + tap];
                addTerms(sums, Similarity::termsOf(a, b));
            }
            UNROLL for (int term = 0; term < Similarity::termCount; ++term) m_alongX[term][row][x] =
                sums[term];
        }
        __syncthreads();
        Similarity::Terms sums{};
        for (int tap = 0; tap < sides.y; ++tap) {
            UNROLL for (int term = 0; term < Similarity::termCount; ++term) sums[term] +=
                m_alongX[term][y + tap][x];
        }
        return sums;
    }

private:
    std::array<double2, std::size_t{width} * height> m_values;
    std::array<std::array<std::array<double, comparedColumns>, height>, Similarity::termCount> m_alongX;
};

/// A block marches a tile along z, and each thread keeps the sums of its last planes in registers.
template <int Depth>
__global__ void __launch_bounds__(comparedColumns* comparedRows)
    similarityKernel(const __grid_constant__ ReaderPair images, Similarity similarity, Box centres,
                     int planesPerBlock, SimilaritySum* parts) {
    __shared__ PlaneSums planeSums;
    const Int3 corner = centres.begin + (blockIndex() * Int3{comparedColumns, comparedRows, planesPerBlock});
    const bool isInside = corner.x + static_cast<int>(threadIdx.x) < centres.end.x &&
                          corner.y + static_cast<int>(threadIdx.y) < centres.end.y;
    const int planes = min(planesPerBlock, centres.end.z - corner.z) + Depth - 1;
    std::array<Similarity::Terms, Depth> totals{};
    SimilaritySum sum;
    for (int plane = 0; plane < planes; ++plane) {
        const Similarity::Terms own = planeSums.of(
            images, corner - similarity.window.before + Int3{0, 0, plane}, similarity.window.size);
        UNROLL for (int index = 1; index < Depth; ++index) {
            totals[index - 1] = totals[index];
            addTerms(totals[index - 1], own);
        }
        totals[Depth - 1] = own;
        if (isInside && plane >= Depth - 1) sum.add(similarity(totals[0]));
    }
    storePart(sum, parts);
}

std::int64_t blocksOf(const LaunchShape& shape) {
    return std::int64_t{shape.grid.x} * shape.grid.y * shape.grid.z;
}

}  // namespace

template <class Sum>
Sum Comparisons::totalOf(const BufferView& parts) {
    copyAsync(parts, m_onHost.resize(parts.size()), *m_stream);
    m_stream->synchronise();
    const std::span<Sum> sums = m_onHost.view().as<Sum>();
    return std::accumulate(sums.begin(), sums.end(), Sum());
}

ErrorSums Comparisons::errors(const ComparedRegion& images, std::span<const ChannelPair> channels,
                              const ErrorMetric& metric) {
    std::vector<ReaderPair> readers;
    for (const ChannelPair& pair : channels) readers.push_back(readersOf(images, pair, metric));
    const BufferView listed(readers.data(), std::ssize(std::as_bytes(std::span(readers))));
    const LaunchShape shape = LaunchShape::covering(images.region.size());
    const BufferView memory =
        m_onDevice.resize(listed.size() + (blocksOf(shape) * std::int64_t{sizeof(ErrorSums)}));
    const BufferView parts = memory.part(listed.size(), memory.size() - listed.size());
    copyAsync(listed, memory.part(0, listed.size()), *m_stream);
    launch({"measuring errors", images.channelBytes() * std::ssize(channels)}, errorsKernel, shape, *m_stream,
           memory.as<ReaderPair>().data(), static_cast<int>(channels.size()), metric, Box(images.region),
           parts.as<ErrorSums>().data());
    return totalOf<ErrorSums>(parts);
}

SimilaritySum Comparisons::similarity(const ComparedRegion& images, const ChannelPair& channels,
                                      const Similarity& similarity) {
    const Int3 size = images.region.size().as<int>();
    const int depth = similarity.window.size.z;
    const auto kernel = depth > 1 ? similarityKernel<Similarity::side> : similarityKernel<1>;
    LaunchShape shape{dim3(divideRoundingUp(size.x, comparedColumns), divideRoundingUp(size.y, comparedRows)),
                      dim3(comparedColumns, comparedRows)};
    const int planes =
        bestRunLength(blocksOf(shape), size.z, depth - 1,
                      m_stream->recorder().blocksAtOnce(reinterpret_cast<const void*>(kernel), shape));
    shape.grid.z = divideRoundingUp(size.z, planes);
    const BufferView parts = m_onDevice.resize(blocksOf(shape) * std::int64_t{sizeof(SimilaritySum)});
    launch({"measuring similarity", images.channelBytes()}, kernel, shape, *m_stream,
           readersOf(images, channels, {}), similarity, Box(images.region), planes,
           parts.as<SimilaritySum>().data());
    return totalOf<SimilaritySum>(parts);
}

}  // namespace texelscope::cuda
