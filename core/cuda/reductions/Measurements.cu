#include "core/cuda/reductions/Measurements.h"

#include "core/cuda/Launch.cuh"
#include "core/cuda/memory/Texels.cuh"
#include "core/kernels/Coding.h"

#include <cub/block/block_reduce.cuh>

#include "core/cuda/memory/QuadAccess.h"
#include <numeric>

namespace texelscope::cuda {
namespace {

constexpr int scanThreads = 256;

/// Visits this thread's first texel in each of its block's patches. Neighbouring threads are `step` texels
/// apart.
template <class Visitor>
__device__ void forEachPatch(const Box& box, int width, int height, int step, const Visitor& visit) {
    const Int3 size = box.end - box.begin;
    const unsigned int across = divideRoundingUp(size.x, width);
    const unsigned int down = divideRoundingUp(size.y, height);
    const unsigned int place = threadIdx.x * step;
    for (unsigned int patch = blockIdx.x; patch < across * down * size.z; patch += gridDim.x) {
        const Int3 first =
            box.begin + Vector3<unsigned int>{(patch % across * width) + (place % width),
                                              (patch / across % down * height) + (place / width),
                                              patch / across / down}
                            .as<int>();
        if (first.x < box.end.x) visit(first);
    }
}

/// Visits every value in a box, loading four texels at a time. Such loads saturate the memory's bandwidth,
/// which single fetches do not.
template <class T, class Visitor>
__device__ void forEachValueByQuads(cudaSurfaceObject_t words, const Box& box, const Visitor& visit) {
    constexpr int rowsAtOnce = scanThreads / 16;
    forEachPatch(box, 64, 2 * rowsAtOnce, 4, [&](const Int3& first) {
        const auto load = [&](int y) {
            return surf3Dread<uint4>(words, 4 * first.x, min(y, box.end.y - 1), first.z);
        };
        const auto visitQuad = [&](const uint4& quad, int y) {
            if (y >= box.end.y) return;
            visit(sameBits<T>(quad.x));
            visit(sameBits<T>(quad.y));
            visit(sameBits<T>(quad.z));
            visit(sameBits<T>(quad.w));
        };
        const uint4 upper = load(first.y);
        const uint4 lower = load(first.y + rowsAtOnce);
        visitQuad(upper, first.y);
        visitQuad(lower, first.y + rowsAtOnce);
    });
}

/// Visits every value in a box. Each thread has eight fetches in flight.
template <class T, class Visitor>
__device__ void forEachValue(const ArrayTexels<T>& texels, Box box, const Visitor& visit) {
    if constexpr (sizeof(T) == 4) {
        if (texels.channel.words != 0 && box.begin.x % 4 == 0) {
            Box whole = box;
            box.begin.x = whole.end.x = box.end.x / 4 * 4;
            forEachValueByQuads<T>(texels.channel.words, whole, visit);
        }
    }
    constexpr int batch = 8;
    constexpr int rowsAtOnce = scanThreads / 32;
    forEachPatch(box, 32, batch * rowsAtOnce, 1, [&](const Int3& first) {
        if constexpr (sizeof(T) == 4) {
            if (hasColumns(texels.channel)) {
                const auto values =
                    sameBits<std::array<T, batch>>(columnOf<batch>(texels.channel, first, rowsAtOnce));
                UNROLL
                for (int index = 0; index < batch; ++index)
                    if (first.y + (index * rowsAtOnce) < box.end.y) visit(values[index]);
                return;
            }
        }
        for (int y = first.y; y < min(first.y + (batch * rowsAtOnce), box.end.y); y += rowsAtOnce)
            visit(texels({first.x, y, first.z}));
    });
}

template <bool IsBox, class T, class Visitor>
__device__ void forEachValueIn(const ArrayTexels<T>& texels, const Area& area, const Visitor& visit) {
    const Box box(area.box);
    if constexpr (IsBox)
        forEachValue(texels, box, visit);
    else
        forEachPatch(box, 32, scanThreads / 32, 1, [&](const Int3& texel) {
            if (texel.y >= box.end.y || !area.contains(texel.as<std::int64_t>())) return;
            if (const T value = texels(texel); area.takes(static_cast<double>(value))) visit(value);
        });
}

/// The launch shape for a reduction: as many blocks as run at once, or fewer for a small region.
template <class... Parameters>
LaunchShape scanShape(void (*kernel)(Parameters...), const Region& region, const Stream& stream) {
    const std::int64_t most =
        stream.recorder().blocksAtOnce(reinterpret_cast<const void*>(kernel), {1, scanThreads});
    return {dim3(std::min(divideRoundingUp<std::int64_t>(region.texels(), scanThreads), most)), scanThreads};
}

template <class T>
__global__ void gatherKernel(ArrayTexels<T> texels, const Int3* places, unsigned int count, T* out) {
    const unsigned int index = linearThread();
    if (index < count) out[index] = texels(places[index]);
}

template <class T, bool IsBox>
__global__ void momentsKernel(ArrayTexels<T> texels, Area area, Moments<T>* perBlock) {
    using Reduce = cub::BlockReduce<Moments<T>, scanThreads>;
    __shared__ typename Reduce::TempStorage scratch;
    MomentsAccumulator<T> accumulator;
    forEachValueIn<IsBox>(texels, area, [&](T value) { accumulator.add(value); });
    const Moments<T> sum = Reduce(scratch).Sum(accumulator.result());
    if (threadIdx.x == 0) perBlock[blockIdx.x] = sum;
}

template <class T, bool IsBox>
__global__ void countKernel(ArrayTexels<T> texels, Area area, Binning binning, unsigned long long* totals) {
    __shared__ std::array<unsigned int, Binning::maxBins + 3> counts;
    const int thread = static_cast<int>(threadIdx.x);
    for (int slot = thread; slot < binning.slotCount(); slot += scanThreads) counts[slot] = 0;
    __syncthreads();
    forEachValueIn<IsBox>(
        texels, area, [&](T value) { atomicAdd(&counts[binning.slotOf(static_cast<double>(value))], 1U); });
    __syncthreads();
    for (int slot = thread; slot < binning.slotCount(); slot += scanThreads)
        if (counts[slot] > 0) atomicAdd(&totals[slot], counts[slot]);
}

/// Counts more slots than shared memory has counters. The first slot that a block meets takes a counter, and
/// the others that would share it are counted in global memory.
template <class T>
__global__ void wideCountKernel(ArrayTexels<T> texels, Area area, Binning binning,
                                unsigned long long* totals) {
    constexpr int counters = Binning::maxBins;
    __shared__ std::array<unsigned int, counters> counts;
    __shared__ std::array<int, counters> owners;
    const int thread = static_cast<int>(threadIdx.x);
    for (int counter = thread; counter < counters; counter += scanThreads) {
        counts[counter] = 0;
        owners[counter] = -1;
    }
    __syncthreads();
    forEachValueIn<false>(texels, area, [&](T value) {
        const int slot = binning.slotOf(static_cast<double>(value));
        if (const int owner = atomicCAS(&owners[slot % counters], -1, slot); owner == -1 || owner == slot)
            atomicAdd(&counts[slot % counters], 1U);
        else
            atomicAdd(&totals[slot], 1ULL);
    });
    __syncthreads();
    for (int counter = thread; counter < counters; counter += scanThreads)
        if (counts[counter] > 0) atomicAdd(&totals[owners[counter]], counts[counter]);
}

template <class T>
ArrayTexels<T> scannedTexels(const DeviceStorage& image, int channel) {
    ChannelTexture texture = image.channel(channel);
    if (texture.words != 0 && !surfacesMoveQuads()) texture.words = 0;
    return {texture};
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

std::vector<Number> Measurements::gather(const DeviceStorage& image, int channel,
                                         std::span<const Int3> texels) {
    if (texels.empty()) return {};
    return visitFetched(image.shape().type, [&]<class T>() {
        const std::int64_t count = std::ssize(texels);
        const BufferView both = m_onDevice.resize(bytesFor<T>(count) + bytesFor<Int3>(count));
        const BufferView values = both.part(0, bytesFor<T>(count));
        const BufferView places = both.part(values.size(), bytesFor<Int3>(count));
        std::ranges::copy(texels, m_onHost.resize(places.size()).as<Int3>().begin());
        copyAsync(m_onHost.view(), places, *m_stream);
        launch({"reading texels", both.size()}, gatherKernel<T>, LaunchShape::linear(count), *m_stream,
               {image.channel(channel)}, places.as<Int3>().data(), count, values.as<T>().data());
        std::vector<Number> numbers;
        for (const T value : fetched(values).template as<T>()) numbers.push_back(numberOf(value));
        return numbers;
    });
}

AnyMoments Measurements::moments(const DeviceStorage& image, int channel, Area area) {
    m_uneven.upload(area.uneven);
    return visitFetched(image.shape().type, [&]<class T>() -> AnyMoments {
        const auto kernel = area.isBox() ? momentsKernel<T, true> : momentsKernel<T, false>;
        const LaunchShape shape = scanShape(kernel, area.box, *m_stream);
        const BufferView perBlock = m_onDevice.resize(bytesFor<Moments<T>>(shape.grid.x));
        launch({"computing statistics", area.box.texels() * bytesOf(image.shape().type)}, kernel, shape,
               *m_stream, scannedTexels<T>(image, channel), area, perBlock.as<Moments<T>>().data());
        const std::span<Moments<T>> parts = fetched(perBlock).template as<Moments<T>>();
        return std::accumulate(parts.begin(), parts.end(), Moments<T>());
    });
}

std::vector<std::int64_t> Measurements::count(const DeviceStorage& image, int channel, Area area,
                                              const Binning& binning) {
    m_uneven.upload(area.uneven);
    const BufferView totals = m_onDevice.resize(bytesFor<std::int64_t>(binning.slotCount()));
    check(cudaMemsetAsync(totals.as().data(), 0, totals.size(), m_stream->get()), "clearing the histogram");
    visitFetched(image.shape().type, [&]<class T>() {
        auto kernel = area.isBox() ? countKernel<T, true> : countKernel<T, false>;
        if (binning.belowSlot() > Binning::maxBins) kernel = wideCountKernel<T>;
        launch({"computing the histogram", area.box.texels() * bytesOf(image.shape().type)}, kernel,
               scanShape(kernel, area.box, *m_stream), *m_stream, scannedTexels<T>(image, channel), area,
               binning, totals.as<unsigned long long>().data());
    });
    const std::span<std::int64_t> counts = fetched(totals).as<std::int64_t>();
    return {counts.begin(), counts.end()};
}

}  // namespace texelscope::cuda
