#include "core/cpu/blocks/HostBlocks.h"
#include "core/cpu/blocks/RowEncoding.h"
#include <tbb/parallel_for.h>

namespace texelscope {

namespace {

bool hasLanes() {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2");
#else
    return true;
#endif
}

template <NativeBlocks Codec>
void decodeRow(const BlockCoding& coding, const OperationArgs& job, const Region& blocks) {
    using Scalar = std::conditional_t<Codec == NativeBlocks::Bc6h, std::uint16_t, std::uint8_t>;
    const ImageShape shape = job.out->shape();
    std::byte* const texels = job.out->hostBytes();
    const std::byte* block =
        job.in().storage->hostBytes() +
        (job.in().storage->shape().region().offsetOf(blocks.begin) * blockBytesOf(Codec));
    DecodedBlock decoded{};
    for (Index3 at = blocks.begin; at.x < blocks.end.x; ++at.x, block += blockBytesOf(Codec)) {
        decodeBlock<Codec>({block, blockBytesOf(Codec)}, {coding.isSigned}, decoded);
        const Region own = coding.texelsOf(Region::texel(at));
        const Region wanted = own.intersected(job.region);
        for (Index3 start = wanted.begin; start.y < wanted.end.y; ++start.y) {
            std::byte* const run = texels + (shape.region().offsetOf(start) * shape.texelBytes());
            std::int64_t scalar = 0;
            for (const DecodedTexel& texel : std::span(decoded).subspan(own.offsetOf(start), wanted.size().x))
                UNROLL for (int channel = 0; channel < 4; ++channel) if (channel < shape.channels)
                    storeScalar(run, scalar++, static_cast<Scalar>(texel[channel]));
        }
    }
}

}  // namespace

void encodeSingly(const BlockCoding& coding, const BlockRow& row) {
    visitCodec(coding.codec, RowEncoding<float>{coding, row});
}

void applyOnHost(const BlockCoding& coding, const OperationArgs& job) {
    const std::vector<Region> rows =
        splitIntoTiles(coding.decodes ? coding.blocksOver(job.region) : job.region, {128, 1, 1});
    tbb::parallel_for(std::size_t{0}, rows.size(), [&](std::size_t index) {
        job.task.throwIfCancelled();
        const Region& blocks = rows[index];
        if (coding.decodes) {
            visitCodec(coding.codec, [&]<NativeBlocks Codec>() { decodeRow<Codec>(coding, job, blocks); });
            return;
        }
        const ImageShape& out = job.out->shape();
        (hasLanes() ? encodeInLanes : encodeSingly)(
            coding, {job.in().storage->shape(), job.in().storage->hostBytes(), blocks,
                     job.out->hostBytes() + (out.region().offsetOf(blocks.begin) * out.texelBytes())});
    });
}

}  // namespace texelscope
