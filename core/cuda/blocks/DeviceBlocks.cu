#include "core/cuda/blocks/DeviceBlocks.h"
#include "core/cuda/filters/quads/ScalarRows.cuh"
#include "core/kernels/blocks/Decoders.h"
#include "core/kernels/blocks/Encoders.h"

namespace texelscope::cuda {

namespace {

/// An encoder needs many registers, so its blocks of threads are small.
constexpr int codingThreads = 64;

/// What a kernel takes, which has a thread for each compressed block.
struct BlockJob {
    BlockJob(const BlockCoding& by, const OperationArgs& job)
        : coding(by), in{DeviceStorage::of(*job.in().storage).channel(0)},
          inputSize(job.in().storage->shape().size.as<int>()),
          channels(static_cast<int>(job.in().storage->shape().channels)), out(*job.out, 0),
          rows(DeviceStorage::of(*job.out).partOf(0), job.out->shape().type), region(job.region),
          blocks(by.decodes ? by.blocksOver(job.region) : job.region) {}

    __device__ bool hasBlock() const { return linearThread() < blocks.texels(); }
    __device__ Int3 block() const {
        const auto index = static_cast<int>(linearThread());
        const Int3 count = blocks.size().as<int>();
        return blocks.begin.as<int>() +
               Int3{index % count.x, index / count.x % count.y, index / count.x / count.y};
    }

    BlockCoding coding;
    ArrayTexels<std::uint32_t> in;
    Int3 inputSize;
    int channels;
    ChannelWriter out;
    /// The result as rows, for texels in linear memory, whose channels may lie anywhere.
    ScalarRows rows;
    Box region;
    Region blocks;
};

template <NativeBlocks Codec>
__global__ void __launch_bounds__(codingThreads) encodeKernel(const __grid_constant__ BlockJob job) {
    if (!job.hasBlock()) return;
    const Int3 block = job.block();
    const auto texelOf = [&](int texel) {
        const auto [x, y, z, w] =
            job.in.fetch<uint4>({min((4 * block.x) + (texel % 4), job.inputSize.x - 1),
                                 min((4 * block.y) + (texel / 4), job.inputSize.y - 1), block.z});
        // A texture unit widens halves to floats.
        const auto input = [&](std::uint32_t fetched, int channel) {
            const int bits = Codec == NativeBlocks::Bc6h
                                 ? __half_as_ushort(__float2half_rn(sameBits<float>(fetched)))
                                 : static_cast<int>(fetched & 0xffU);
            return fitting::encoderInputOf<Codec>(bits, channel, job.channels, job.coding.isSigned);
        };
        return fitting::Colour<float, 4>{input(x, 0), input(y, 1), input(z, 2), input(w, 3)};
    };
    fitting::encodeBlocks<Codec, float>(texelOf, job.coding.isSigned, job.coding.isThorough,
                                        [&](int, const BlockBits& bits) {
                                            if constexpr (blockBytesOf(Codec) == 8)
                                                job.out.store(sameBits<uint2>(bits[0]), block);
                                            else
                                                job.out.store(sameBits<uint4>(bits), block);
                                        });
}

/// Writes all the channels of a texel at once.
template <NativeBlocks Codec>
__device__ void storeTexel(const BlockJob& job, const DecodedTexel& texel, const Int3& at) {
    const ChannelWriter& out = job.out;
    if (const LinearTexels& linear = job.rows.linear; out.kind == ArrayKind::Linear) {
        using Scalar = std::conditional_t<Codec == NativeBlocks::Bc6h, std::uint16_t, std::uint8_t>;
        UNROLL for (int channel = 0; channel < 4; ++channel) if (channel < linear.channels) *
            reinterpret_cast<Scalar*>(linear.addressOf(at) + offsetOfLane(linear, channel)) =
            static_cast<Scalar>(texel[channel]);
        return;
    }
    constexpr int bits = Codec == NativeBlocks::Bc6h ? 16 : 8;
    std::uint64_t packed = 0;
    UNROLL
    for (int channel = 0; channel < 4; ++channel)
        packed |= static_cast<std::uint64_t>(texel[channel] & ((1 << bits) - 1)) << (bits * channel);
    if (out.texelBytes == 1)
        out.store(static_cast<std::uint8_t>(packed), at);
    else if (out.texelBytes == 2)
        out.store(static_cast<std::uint16_t>(packed), at);
    else if (out.texelBytes == 4)
        out.store(static_cast<std::uint32_t>(packed), at);
    else
        out.store(sameBits<uint2>(packed), at);
}

template <NativeBlocks Codec>
__global__ void __launch_bounds__(codingThreads) decodeKernel(const __grid_constant__ BlockJob job) {
    if (!job.hasBlock()) return;
    const Int3 block = job.block();
    const auto words = job.in.fetch<uint4>(block);
    DecodedBlock decoded{};
    decodeBlock<Codec>({reinterpret_cast<const std::byte*>(&words), blockBytesOf(Codec)},
                       {job.coding.isSigned}, decoded);
    const Int3 corner = job.coding.texelsOf(Region::texel(block.as<std::int64_t>())).begin.as<int>();
    for (int texel = 0; texel < 16; ++texel) {
        const Int3 at = corner + Int3{texel % 4, texel / 4, 0};
        if (at.x >= job.region.begin.x && at.x < job.region.end.x && at.y >= job.region.begin.y &&
            at.y < job.region.end.y)
            storeTexel<Codec>(job, decoded[texel], at);
    }
}

}  // namespace

void codeBlocks(const BlockCoding& coding, const OperationArgs& job, const Stream& stream) {
    const BlockJob arguments(coding, job);
    const std::int64_t blocks = arguments.blocks.texels();
    const std::int64_t texelBytes = (coding.decodes ? *job.out : *job.in().storage).shape().texelBytes();
    visitCodec(coding.codec, [&]<NativeBlocks Codec>() {
        launch({coding.decodes ? "decoding blocks" : "encoding blocks",
                blocks * ((16 * texelBytes) + std::int64_t{blockBytesOf(Codec)})},
               coding.decodes ? decodeKernel<Codec> : encodeKernel<Codec>,
               {dim3(divideRoundingUp<std::int64_t>(blocks, codingThreads)), dim3(codingThreads)}, stream,
               arguments);
    });
}

}  // namespace texelscope::cuda
