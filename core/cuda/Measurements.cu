#include "core/cuda/Measurements.h"

#include "core/cuda/Launch.cuh"
#include "core/cuda/Texels.cuh"

#include <cub/block/block_reduce.cuh>

#include <numeric>

namespace texelscope::cuda {
namespace {

/// Enough blocks to fill any GPU, and few enough that merging their results costs nothing.
constexpr std::int64_t reductionBlocks = 2048;

template <class T>
__global__ void gatherKernel(ArrayTexels<T> texels, const Int3* places, unsigned int count, T* out) {
    const unsigned int index = linearThread();
    if (index < count) out[index] = texels(places[index]);
}

template <class T>
__global__ void momentsKernel(ArrayTexels<T> texels, Box box, Moments<T>* perBlock) {
    using Reduce = cub::BlockReduce<Moments<T>, blockWidth, cub::BLOCK_REDUCE_WARP_REDUCTIONS, blockHeight>;
    __shared__ typename Reduce::TempStorage scratch;
    MomentsAccumulator<T> accumulator;
    forEachTexel(box, [&](const Int3& texel) { accumulator.add(texels(texel)); });
    const Moments<T> sum = Reduce(scratch).Sum(accumulator.result());
    if (threadIdx.x == 0 && threadIdx.y == 0)
        perBlock[(((blockIdx.z * gridDim.y) + blockIdx.y) * gridDim.x) + blockIdx.x] = sum;
}

template <class T>
__global__ void countKernel(ArrayTexels<T> texels, Box box, Binning binning, unsigned long long* totals) {
    __shared__ unsigned int counts[Binning::maxBins + 3];
    const int thread = static_cast<int>((threadIdx.y * blockWidth) + threadIdx.x);
    for (int slot = thread; slot < binning.slotCount(); slot += blockWidth * blockHeight) counts[slot] = 0;
    __syncthreads();
    forEachTexel(box, [&](const Int3& texel) {
        atomicAdd(&counts[binning.slotOf(static_cast<double>(texels(texel)))], 1U);
    });
    __syncthreads();
    for (int slot = thread; slot < binning.slotCount(); slot += blockWidth * blockHeight)
        if (counts[slot] > 0) atomicAdd(&totals[slot], counts[slot]);
}

template <class T>
std::int64_t bytesFor(std::int64_t count) {
    return count * static_cast<std::int64_t>(sizeof(T));
}

}  // namespace

BufferView Measurements::fetched(const BufferView& results) {
    copyAsync(results, m_onHost.resize(results.size()), *m_stream);
    m_stream->synchronise();
    return m_onHost.view();
}

std::vector<Number> Measurements::gather(const ArrayStorage& image, int channel,
                                         std::span<const Int3> texels) {
    if (texels.empty()) return {};
    return visitFetched(image.shape().type, [&]<class T>() {
        const std::int64_t count = std::ssize(texels);
        const BufferView both = m_onDevice.resize(bytesFor<T>(count) + bytesFor<Int3>(count));
        const BufferView values = both.part(0, bytesFor<T>(count));
        const BufferView places = both.part(values.size(), bytesFor<Int3>(count));
        std::ranges::copy(texels, m_onHost.resize(places.size()).as<Int3>().begin());
        copyAsync(m_onHost.view(), places, *m_stream);
        launch("reading texels", gatherKernel<T>, LaunchShape::linear(count), *m_stream,
               {image.channel(channel)}, places.as<Int3>().data(), count, values.as<T>().data());
        std::vector<Number> numbers;
        for (const T value : fetched(values).template as<T>()) numbers.push_back(numberOf(value));
        return numbers;
    });
}

AnyMoments Measurements::moments(const ArrayStorage& image, int channel, const Region& region) {
    return visitFetched(image.shape().type, [&]<class T>() -> AnyMoments {
        const LaunchShape shape = LaunchShape::covering(region.size(), reductionBlocks);
        const BufferView perBlock = m_onDevice.resize(bytesFor<Moments<T>>(shape.blocks()));
        launch("computing statistics", momentsKernel<T>, shape, *m_stream, {image.channel(channel)},
               Box(region), perBlock.as<Moments<T>>().data());
        const std::span<Moments<T>> parts = fetched(perBlock).template as<Moments<T>>();
        return std::accumulate(parts.begin(), parts.end(), Moments<T>());
    });
}

std::vector<std::int64_t> Measurements::count(const ArrayStorage& image, int channel, const Region& region,
                                              const Binning& binning) {
    const BufferView totals = m_onDevice.resize(bytesFor<std::int64_t>(binning.slotCount()));
    check(cudaMemsetAsync(totals.as().data(), 0, totals.size(), m_stream->get()), "clearing the histogram");
    visitFetched(image.shape().type, [&]<class T>() {
        launch("computing the histogram", countKernel<T>,
               LaunchShape::covering(region.size(), reductionBlocks), *m_stream, {image.channel(channel)},
               Box(region), binning, totals.as<unsigned long long>().data());
    });
    const std::span<std::int64_t> counts = fetched(totals).as<std::int64_t>();
    return {counts.begin(), counts.end()};
}

}  // namespace texelscope::cuda
