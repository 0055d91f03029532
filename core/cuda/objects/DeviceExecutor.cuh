#pragma once

#include "core/backend/objects/BitMask.h"
#include "core/cuda/filters/quads/ScalarRows.cuh"
#include "core/cuda/memory/LinearDownloads.h"
#include "core/cuda/objects/ScratchPool.h"
#include <cub/device/device_scan.cuh>

namespace texelscope::cuda {

constexpr int stepThreads = 128;

template <class Step>
__global__ void __launch_bounds__(stepThreads)
    stepKernel(std::uint32_t first, std::uint32_t count, const __grid_constant__ Step step) {
    if (linearThread() < count) step(first + linearThread());
}

/// A warp packs a word in each of eight rows. Blocks are numbered along x alone, which has no tight limit.
template <class Real>
__global__ void packKernel(const __grid_constant__ ChannelReader<ValueCoding<Real>> in, BitMask mask,
                           bool hasFloor, Real floor) {
    constexpr int rows = 8;
    const unsigned int across = divideRoundingUp(mask.size.x, stepThreads);
    const unsigned int down = divideRoundingUp(mask.size.y, rows);
    const Int3 top = Vector3<unsigned int>{(blockIdx.x % across * stepThreads) + threadIdx.x,
                                           blockIdx.x / across % down * rows, blockIdx.x / across / down}
                         .as<int>();
    if ((top.x & ~31) >= mask.size.x) return;
    std::array<Real, rows> values{};
    if (hasColumns(in.channel)) {
        values = decodedEach(in.coding, columnOf<rows>(in.channel, top, 1));
    } else {
        UNROLL for (int row = 0; row < rows; ++row) values[row] = in(top + Int3{0, row, 0});
    }
    const int lane = top.x % 32;
    std::uint32_t own = 0;
    UNROLL for (int row = 0; row < rows; ++row) {
        const std::uint32_t word =
            __ballot_sync(~0U, top.x < mask.size.x && (hasFloor ? values[row] > floor : values[row] != 0));
        if (row == lane) own = word;
    }
    if (lane < rows && top.y + lane < mask.size.y) mask.words[mask.wordOf(top + Int3{0, lane, 0})] = own;
}

struct DeviceIntegers {
    __device__ std::uint64_t operator()(const Int3& texel) const {
        if (isWide) return ArrayTexels<std::uint64_t>{channel}(texel);
        const std::uint32_t bits = channel.isPlain ? tex3D<unsigned int>(channel.texture, centreOf(texel.x),
                                                                         centreOf(texel.y), centreOf(texel.z))
                                                   : ArrayTexels<std::uint32_t>{channel}(texel);
        return isSigned ? static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(bits)}) : bits;
    }

    ChannelTexture channel;
    bool isWide;
    bool isSigned;
};

struct DeviceWriter {
    /// Takes bits as they are.
    struct Coding {
        using Value = std::uint64_t;
        __device__ static Value encode(Value bits) { return bits; }
    };

    __device__ void operator()(std::uint64_t bits, const Int3& texel) const {
        writer.write(Coding(), bits, texel);
    }

    ChannelWriter writer;
};

/// A thread writes four texels of a row, with one access if `rows` moves quads.
template <class BitsAt>
__global__ void __launch_bounds__(stepThreads)
    fillKernel(const __grid_constant__ DeviceWriter write, const __grid_constant__ ScalarRows rows,
               BitMask mask, const __grid_constant__ BitsAt bitsAt) {
    const unsigned int across = divideRoundingUp(mask.size.x, 32);
    const unsigned int down = divideRoundingUp(mask.size.y, 64);
    const Int3 top = Vector3<unsigned int>{(blockIdx.x % across * 32) + (threadIdx.x % 8 * 4),
                                           (blockIdx.x / across % down * 64) + (threadIdx.x / 8),
                                           blockIdx.x / across / down}
                         .as<int>();
    if (top.x >= mask.size.x) return;
    for (Int3 at = top; at.y < min(top.y + 64, mask.size.y); at.y += 16) {
        const std::uint32_t word = mask.wordOf(at);
        const std::uint32_t set = mask.words[word] >> (at.x % 32);
        std::array<decltype(bitsAt(0, at)), 4> bits{};
        UNROLL for (int lane = 0; lane < 4; ++lane) if (((set >> lane) & 1U) != 0) bits[lane] =
            bitsAt((32 * word) + (at.x % 32) + lane, at + Int3{lane, 0, 0});
        const QuadBits<std::uint32_t> narrow{
            static_cast<std::uint32_t>(bits[0]), static_cast<std::uint32_t>(bits[1]),
            static_cast<std::uint32_t>(bits[2]), static_cast<std::uint32_t>(bits[3])};
        if (!rows.movesQuads || at.x + 4 > mask.size.x) {
            UNROLL for (int lane = 0; lane < 4; ++lane) if (at.x + lane < mask.size.x)
                write(bits[lane], at + Int3{lane, 0, 0});
        } else if (rows.bytes == 4) {
            rows.writeQuad(sameBits<uint4>(narrow), at);
        } else {
            rows.writeQuad(packedBytes(narrow), at);
        }
    }
}

/// Runs the steps of algorithms as kernels. core/backend/objects/Executor.h describes the members.
class DeviceExecutor final : public ScratchMemory {
public:
    static constexpr int lanes = 1;
    static constexpr bool isOnHost = false;
    template <class Real>
    using Values = ChannelReader<ValueCoding<Real>>;
    using Integers = DeviceIntegers;

    DeviceExecutor(const Stream& stream, ScratchPool& pool, LinearDownloads& downloads, Task task)
        : m_stream(&stream), m_pool(&pool), m_downloads(&downloads), m_task(std::move(task)) {}

    template <class Step>
    void forEach(std::string_view doing, std::int64_t count, const Step& step) const {
        // No launch may last long enough to meet a display driver's watchdog.
        constexpr std::int64_t most = 1 << 25;
        for (std::int64_t first = 0; first < count; first += most) {
            m_task.throwIfCancelled();
            const auto own = static_cast<std::uint32_t>(std::min(most, count - first));
            launch({doing}, stepKernel<Step>,
                   {dim3(divideRoundingUp<std::uint32_t>(own, stepThreads)), dim3(stepThreads)}, *m_stream,
                   first, own, step);
        }
    }

    std::uint32_t scan(std::uint32_t* counts, std::uint32_t length) {
        if (length == 0) return 0;
        const std::uint32_t last = fetched(counts + length - 1);
        std::size_t bytes = 0;
        const auto sum = [&](void* scratch) {
            check(cub::DeviceScan::ExclusiveSum(scratch, bytes, counts, length, m_stream->get()),
                  "summing counts");
        };
        sum(nullptr);
        const Scratch<std::byte> scratch = allocate<std::byte>(static_cast<std::int64_t>(bytes));
        m_stream->recorder().record({.name = "summing counts", .bytes = std::int64_t{8} * length},
                                    [&] { sum(scratch.get()); });
        return fetched(counts + length - 1) + last;
    }

    void pack(const ChannelOperand& image, std::optional<double> floor, const BitMask& mask) const {
        const LaunchShape shape{
            dim3(divideRoundingUp(mask.size.x, stepThreads) * divideRoundingUp(mask.size.y, 8) * mask.size.z),
            dim3(stepThreads)};
        const Purpose purpose{"packing a mask", image.shape().size.product() * bytesOf(image.shape().type)};
        if (image.needsDoublesFor(floor))
            launch(purpose, packKernel<double>, shape, *m_stream, valuesOf<double>(image), mask,
                   floor.has_value(), floor.value_or(0));
        else
            launch(purpose, packKernel<float>, shape, *m_stream, valuesOf<float>(image), mask,
                   floor.has_value(), static_cast<float>(floor.value_or(0)));
    }

    template <class Real>
    static Values<Real> valuesOf(const ChannelOperand& image) {
        return {*image.image.storage,
                image.channel,
                {},
                {image.shape().type, image.image.rescale, image.shape().type}};
    }
    static Integers integersOf(const ChannelOperand& image) {
        const ScalarTraits& type = traitsOf(image.shape().type);
        return {DeviceStorage::of(*image.image.storage).channel(image.channel), type.bytes == 8,
                type.kind == ScalarKind::Signed};
    }
    static DeviceWriter writerOf(const ChannelTarget& target) { return {{*target.storage, target.channel}}; }

    template <class BitsAt>
    void fill(const ChannelTarget& target, const BitMask& mask, const BitsAt& bitsAt) const {
        const ImageShape& shape = target.storage->shape();
        const int bytes = bytesOf(shape.type);
        const bool takesQuads = shape.channels == 1 && (bytes == 1 || bytes == 4);
        launch({"writing objects", shape.size.product() * bytes}, fillKernel<BitsAt>,
               {dim3(divideRoundingUp(mask.size.x, 32) * divideRoundingUp(mask.size.y, 64) * mask.size.z),
                dim3(stepThreads)},
               *m_stream, writerOf(target),
               takesQuads ? ScalarRows(DeviceStorage::of(*target.storage).partOf(0), shape.type)
                          : ScalarRows(),
               mask, bitsAt);
    }

    void wait() const { m_stream->synchronise(); }
    void download(void* first, WritableBytes out) const {
        m_downloads->download({first, std::ssize(out)}, out);
    }

private:
    std::shared_ptr<void> take(std::int64_t bytes) override { return m_pool->take(bytes); }
    void clear(void* first, std::int64_t bytes) override {
        check(cudaMemsetAsync(first, 0, bytes, m_stream->get()), "clearing scratch memory");
    }
    void copy(const void* from, void* to, std::int64_t bytes) override {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, m_stream->get()), "copying scratch memory");
        m_stream->synchronise();
    }

    const Stream* m_stream;
    ScratchPool* m_pool;
    LinearDownloads* m_downloads;
    Task m_task;
};

}  // namespace texelscope::cuda
