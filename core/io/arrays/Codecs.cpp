#include "core/io/arrays/Codecs.h"

#include <blosc.h>
#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <lz4.h>
#include <lzf.h>
#include <lzma.h>
#include <zstd.h>

#include <climits>
#include <memory>

#include "core/data/Errors.h"

namespace texelscope {
namespace {

bool inflated(Bytes packed, WritableBytes out) {
    const auto state = std::make_unique_for_overwrite<inflate_state>();
    isal_inflate_init(state.get());
    state->crc_flag = packed.front() == std::byte{0x1f} ? ISAL_GZIP : ISAL_ZLIB;
    state->next_in = reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(packed.data()));
    state->avail_in = packed.size();
    state->next_out = reinterpret_cast<std::uint8_t*>(out.data());
    state->avail_out = out.size();
    return isal_inflate(state.get()) == ISAL_DECOMP_OK && state->block_state == ISAL_BLOCK_FINISH &&
           state->avail_out == 0;
}

bool unpacked(Codec codec, Bytes packed, WritableBytes out) {
    const auto* const from = reinterpret_cast<const char*>(packed.data());
    auto* const to = reinterpret_cast<char*>(out.data());
    const auto have = static_cast<int>(packed.size());
    const auto want = static_cast<int>(out.size());
    std::size_t used = 0;
    std::size_t given = 0;
    switch (codec) {
    case Codec::Deflate: return inflated(packed, out);
    case Codec::Zstandard: return ZSTD_decompress(to, want, from, have) == out.size();
    case Codec::Blosc:
        return blosc_cbuffer_validate(from, have, &given) == 0 && given == out.size() &&
               blosc_decompress_ctx(from, to, want, 1) == want;
    case Codec::Lz4: return LZ4_decompress_safe(from, to, have, want) == want;
    case Codec::Lzf: return lzf_decompress(from, have, to, want) == out.size();
    case Codec::Xz: {
        std::uint64_t memory = 1U << 30U;
        return lzma_stream_buffer_decode(&memory, 0, nullptr, reinterpret_cast<const std::uint8_t*>(from),
                                         &used, have, reinterpret_cast<std::uint8_t*>(to), &given,
                                         want) == LZMA_OK &&
               given == out.size();
    }
    case Codec::Bzip2: break;
    }
    auto size = static_cast<unsigned int>(want);
    return BZ2_bzBuffToBuffDecompress(to, &size, const_cast<char*>(from), have, 0, 0) == BZ_OK &&
           size == out.size();
}

template <std::size_t Scalar>
void interleave(const std::byte* planes, std::size_t count, std::byte* out) {
    for (std::size_t index = 0; index < count; ++index)
        for (std::size_t plane = 0; plane < Scalar; ++plane)
            out[(index * Scalar) + plane] = planes[(plane * count) + index];
}

}  // namespace

void decompress(Codec codec, Bytes packed, WritableBytes out) {
    if (std::max(packed.size(), out.size()) > INT_MAX)
        throw BadData("a compressed piece of it is larger than the limit of 2 GiB.");
    if (packed.empty() || !unpacked(codec, packed, out))
        throw BadData("its compressed data is truncated or damaged. Copy or export it again.");
}

void unshuffle(Bytes shuffled, int scalarBytes, WritableBytes out) {
    constexpr std::array bySize{interleave<1>, interleave<2>, interleave<4>, interleave<8>};
    bySize.at(std::countr_zero(static_cast<unsigned int>(scalarBytes)))(shuffled.data(),
                                                                        out.size() / scalarBytes, out.data());
}

}  // namespace texelscope
