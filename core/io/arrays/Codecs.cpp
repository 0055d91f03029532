#include "core/io/arrays/Codecs.h"

#include <blosc.h>
#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <lz4.h>
#include <lzf.h>
#include <lzma.h>
#include <zstd.h>

#include <algorithm>
#include <climits>
#include <memory>
#include <optional>
#include <utility>

#include "core/base/Errors.h"

extern "C" {
#include <b64/cdecode.h>
}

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

bool unpacked(Codec codec, Bytes packed, WritableBytes out, std::size_t elementBytes);

/// Takes a big-endian count of four bytes off the front.
std::size_t takeCount(Bytes& bytes) {
    if (bytes.size() < 4) throw Truncated("a chunk", 4, bytes.size());
    std::size_t count = 0;
    for (const std::byte byte : std::exchange(bytes, bytes.subspan(4)).first(4))
        count = (count << 8U) | std::to_integer<std::size_t>(byte);
    return count;
}

/// Undoes bit shuffling, in which bit 0 of every element comes first, then bit 1, and so on.
void unshuffleBits(Bytes planes, std::size_t elementBytes, WritableBytes out) {
    const std::size_t planeBytes = out.size() / elementBytes / 8;
    for (std::size_t place = 0; place < elementBytes; ++place)
        for (std::size_t group = 0; group < planeBytes; ++group) {
            std::uint64_t square = 0;
            for (std::size_t bit = 0; bit < 8; ++bit)
                square |= std::to_integer<std::uint64_t>(planes[(((8 * place) + bit) * planeBytes) + group])
                          << (8 * bit);
            // Three rounds of swaps transpose a square of 8 by 8 bits.
            for (const auto& [shift, mask] : {std::pair(7U, 0x00aa00aa00aa00aaULL),
                                              {14U, 0x0000cccc0000ccccULL},
                                              {28U, 0x00000000f0f0f0f0ULL}}) {
                const std::uint64_t swapped = (square ^ (square >> shift)) & mask;
                square ^= swapped ^ (swapped << shift);
            }
            for (std::size_t element = 0; element < 8; ++element)
                out[(((8 * group) + element) * elementBytes) + place] =
                    static_cast<std::byte>(square >> (8 * element));
        }
}

/// Unpacks HDF5's LZ4 blocks. The data has the whole size, the size of a block, and then each block after its
/// packed size. With bitshuffle, blocks hold multiples of 8 elements, and the elements that are left follow
/// as they are.
bool unpackedBlocks(Bytes packed, WritableBytes out, std::optional<std::size_t> shuffledBytes) {
    if (takeCount(packed) != 0 || takeCount(packed) != out.size()) return false;
    const std::size_t unit = shuffledBytes ? 8 * *shuffledBytes : 1;
    const std::size_t blockBytes = takeCount(packed);
    std::vector<std::byte> planes;
    while (out.size() >= unit) {
        const WritableBytes block = out.first(std::min(blockBytes, out.size()) / unit * unit);
        const std::size_t size = takeCount(packed);
        if (block.empty() || size > packed.size()) return false;
        planes.resize(shuffledBytes ? block.size() : 0);
        if (!shuffledBytes && size == block.size())
            std::ranges::copy(packed.first(size), block.begin());
        else if (!unpacked(Codec::Lz4, packed.first(size), shuffledBytes ? std::span(planes) : block, 1))
            return false;
        if (shuffledBytes) unshuffleBits(planes, *shuffledBytes, block);
        packed = packed.subspan(size);
        out = out.subspan(block.size());
    }
    if (packed.size() < out.size()) return false;
    std::ranges::copy(packed.first(out.size()), out.begin());
    return true;
}

bool unpacked(Codec codec, Bytes packed, WritableBytes out, std::size_t elementBytes) {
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
    case Codec::SizedLz4: return have > 4 && unpacked(Codec::Lz4, packed.subspan(4), out, 1);
    case Codec::Hdf5Lz4: return unpackedBlocks(packed, out, std::nullopt);
    case Codec::BitshuffleLz4: return unpackedBlocks(packed, out, elementBytes);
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
void interleave(const std::byte* planes, std::size_t count, std::size_t elementBytes, std::byte* out) {
    const std::size_t size = Scalar > 0 ? Scalar : elementBytes;
    for (std::size_t index = 0; index < count; ++index)
        for (std::size_t plane = 0; plane < size; ++plane)
            out[(index * size) + plane] = planes[(plane * count) + index];
}

}  // namespace

void decompress(Codec codec, Bytes packed, WritableBytes out, std::size_t elementBytes) {
    if (std::max(packed.size(), out.size()) > INT_MAX)
        throw BadData("a compressed piece of it is larger than the limit of 2 GiB.");
    if (packed.empty() || !unpacked(codec, packed, out, elementBytes))
        throw Damaged("its compressed data is truncated or damaged. Copy or export it again.");
}

void unshuffle(Bytes shuffled, std::size_t elementBytes, WritableBytes out) {
    constexpr std::array bySize{interleave<0>, interleave<0>, interleave<2>, interleave<0>, interleave<4>,
                                interleave<0>, interleave<0>, interleave<0>, interleave<8>};
    const std::size_t count = out.size() / elementBytes;
    bySize.at(elementBytes < bySize.size() ? elementBytes : 0)(shuffled.data(), count, elementBytes,
                                                               out.data());
    std::ranges::copy(shuffled.subspan(count * elementBytes), out.subspan(count * elementBytes).begin());
}

void unpackBits(Bytes packed, WritableBytes out) {
    for (std::size_t index = 0; index < out.size(); ++index)
        out[index] = (packed[index / 8] >> (7 - (index % 8))) & std::byte{1};
}

std::string fromBase64(std::string_view text) {
    // The library counts in int, and writes one byte ahead.
    constexpr std::size_t most = 1 << 30;
    std::string bytes((text.size() / 4 * 3) + 4, '\0');
    std::size_t count = 0;
    base64_decodestate state{};
    base64_init_decodestate(&state);
    for (std::size_t start = 0; start < text.size(); start += most)
        count += base64_decode_block(&text[start], static_cast<int>(std::min(most, text.size() - start)),
                                     &bytes[count], &state);
    bytes.resize(count);
    return bytes;
}

}  // namespace texelscope
