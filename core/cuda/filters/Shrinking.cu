#include "core/cuda/filters/Operations.h"
#include "core/cuda/filters/quads/Tiles.cuh"

namespace texelscope::cuda {
namespace {

/// The sum of up to this many integers of 16 bits is exact in a float, and its quotient rounds as a double's
/// does.
constexpr int mostBinnedTexels = 216;

struct BinJob {
    QuadReader<ValueCoding<float>> in;
    QuadWriter<KeyCoding<std::uint32_t>> out;
    Int3 block;
    bool isWhole;
};

/// The mean of a block that an edge cuts short, or whose sum a float cannot hold.
__device__ __noinline__ float carefulMeanOf(BrickView<float> at, Int3 block, bool isWhole) {
    double sum = 0;
    Window{{}, block}.forEach([&](const Int3& offset) { sum += at(offset); });
    const double mean = sum / block.product();
    return static_cast<float>(isWhole ? rint(mean) : mean);
}

/// The sums of four blocks that follow each other along y, each about a value of its own.
__device__ Four<float> sumsOfBlocks(const BrickView<float>& top, const Int3& block,
                                    const Four<float>& about) {
    Four<float> sums{};
    for (int z = 0; z < block.z; ++z)
        for (int y = 0; y < block.y; ++y) {
            _Pragma("unroll 2") for (int x = 0; x < block.x; ++x) {
                UNROLL for (int row = 0; row < 4; ++row) sums[row] +=
                    top.moved({0, row * block.y, 0})({x, y, z}) - about[row];
            }
        }
    return sums;
}

__global__ void __launch_bounds__(tileThreads, 4)
    binKernel(const __grid_constant__ BinJob job, const __grid_constant__ TileLayout layout) {
    const int bits = job.in.channelBits;
    const Int3 corner = job.out.origin() + (blockIndex() * layout.tile);
    layout.load(job.in, corner * job.block);
    const BrickView<float> brick{sharedMemory<float>(), layout.column() & ((1 << bits) - 1),
                                 layout.strides(bits)};
    layout.write(job.out, corner, [&](const Int3& offset) {
        const BrickView<float> top = brick.moved(Int3{offset.x >> bits, offset.y, offset.z} * job.block);
        const auto viewOf = [&](int row) { return top.moved({0, row * job.block.y, 0}); };
        // Floats are summed about their first, which keeps a constant exact.
        Four<float> firsts{};
        UNROLL for (int row = 0; row < 4; ++row) firsts[row] = job.isWhole ? 0 : viewOf(row)({});
        const Four<float> sums = sumsOfBlocks(top, job.block, firsts);
        const Int3 texel{(corner.x + offset.x) >> bits, corner.y + offset.y, corner.z + offset.z};
        const Int3 left = job.in.size - (texel * job.block);
        Four<std::uint32_t> keys{};
        UNROLL for (int row = 0; row < 4; ++row) {
            const Int3 block{min(left.x, job.block.x), min(left.y - (row * job.block.y), job.block.y),
                             min(left.z, job.block.z)};
            float mean = firsts[row] + (sums[row] / static_cast<float>(job.block.product()));
            if (block != job.block || !isfinite(mean)) mean = carefulMeanOf(viewOf(row), block, job.isWhole);
            keys[row] = job.out.coding.decode(job.isWhole ? static_cast<std::uint32_t>(__float2int_rn(mean))
                                                          : sameBits<std::uint32_t>(mean));
        }
        return keys;
    });
}

/// A thread makes a quad of indices from `Channels` quads of the input.
template <int Channels>
__global__ void largestKernel(const __grid_constant__ QuadReader<ValueCoding<float>> in,
                              const __grid_constant__ QuadWriter<KeyCoding<std::uint32_t>> out,
                              int channels) {
    const auto thread = static_cast<int>(threadIdx.x);
    const Int3 at = out.origin() + (blockIndex() * Int3{64, 16, 1}) +
                    Int3{thread & 60, (4 * (thread >> 6)) + (thread & 3), 0};
    if (at.x >= out.box.end.x || at.y >= out.box.end.y) return;
    std::array<Four<float>, Channels> quads{};
    in.loadAnyQuads<Channels>({at.x * Channels, at.y, at.z}, {4, 0, 0}, Channels,
                              [&](int index, const Four<float>& quad) { quads[index] = quad; });
    const auto texels = sameBits<Four<std::array<float, Channels>>>(quads);
    Four<std::uint32_t> indices{};
    UNROLL for (int lane = 0; lane < 4; ++lane) indices[lane] = LargestChannel::among(
        Channels, [&](int channel) { return channel < channels ? texels[lane][channel] : -INFINITY; });
    out.write(indices, at);
}

}  // namespace

bool applyInTiles(const BlockMean& mean, const OperationArgs& job, const Stream& stream) {
    if (mean.takesMiddle) return false;
    const Storage& input = *job.in().storage;
    const ScalarType type = input.shape().type;
    if (!fitsFloats(type) || mean.block.product() > mostBinnedTexels) return false;
    for (const auto& array :
         quadJobsOf(job, {}, ValueCoding<float>(type, {}, type), KeyCoding<std::uint32_t>(type, {}, false))) {
        job.task.throwIfCancelled();
        const std::optional<TileLayout> layout =
            bestTileLayout(array.out.size(), 2, stream, [&](const Int3& tile) { return tile * mean.block; });
        if (!layout) return false;
        launch({"averaging blocks", array.bytes / 2 * (1 + mean.block.product())}, binKernel,
               layout->covering(array.out.size()), stream, {array.in, array.out, mean.block, !isFloat(type)},
               *layout);
    }
    return true;
}

bool findLargestByQuads(const OperationArgs& job, const Stream& stream) {
    const Storage& input = *job.in().storage;
    const ImageShape& shape = input.shape();
    if (!fitsFloats(shape.type) || !job.in().rescale.isIdentity() || shape.channels < 2 || shape.channels > 4)
        return false;
    const QuadWriter<KeyCoding<std::uint32_t>> out(
        ScalarRows(DeviceStorage::of(*job.out).partOf(0), ScalarType::UInt8), Box(job.region),
        {ScalarType::UInt8, {}, false});
    const Int3 size = out.size();
    launch({"comparing channels", job.region.texels() * (shape.texelBytes() + 1)},
           shape.channels == 2 ? largestKernel<2> : largestKernel<4>,
           {dim3(divideRoundingUp(size.x, 64), divideRoundingUp(size.y, 16), size.z), dim3(tileThreads)},
           stream, {input, DeviceStorage::of(input).partOf(0), {}, job.values<float>()}, out,
           static_cast<int>(shape.channels));
    return true;
}

}  // namespace texelscope::cuda
