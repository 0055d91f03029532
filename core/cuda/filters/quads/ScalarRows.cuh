#pragma once

#include "core/cuda/filters/Channels.cuh"
#include "core/cuda/memory/QuadAccess.h"

namespace texelscope::cuda {

/// Four neighbouring scalars of a row, as the bits of the type that a texture unit widens them to.
template <class Bits>
using QuadBits = std::array<Bits, 4>;

/// The low halves or the low bytes of four scalars, side by side.
__device__ inline uint2 packedShorts(const QuadBits<std::uint32_t>& bits) {
    return {__byte_perm(bits[0], bits[1], 0x5410), __byte_perm(bits[2], bits[3], 0x5410)};
}
__device__ inline std::uint32_t packedBytes(const QuadBits<std::uint32_t>& bits) {
    return __byte_perm(__byte_perm(bits[0], bits[1], 0x40), __byte_perm(bits[2], bits[3], 0x40), 0x5410);
}

__device__ inline QuadBits<std::uint32_t> unpacked(const uint4& word) {
    return {word.x, word.y, word.z, word.w};
}
__device__ inline QuadBits<std::uint32_t> unpacked(const uint2& word) {
    return {word.x & 0xffffU, word.x >> 16U, word.y & 0xffffU, word.y >> 16U};
}
__device__ inline QuadBits<std::uint32_t> unpacked(std::uint32_t word) {
    return {word & 0xffU, __byte_perm(word, 0, 0x4441), __byte_perm(word, 0, 0x4442), word >> 24U};
}

/// One array of an image as rows of scalars, with the channels of a texel side by side. One access to its
/// surface moves four scalars, and so does one to linear memory that is dense.
struct ScalarRows {
    ScalarRows() = default;
    ScalarRows(const DeviceStorage::Part& part, ScalarType scalar) : ScalarRows(part.linear, scalar) {
        if (part.array == nullptr) return;
        surface = part.surface ? part.surface->get() : 0;
        kind = part.kind();
        movesQuads = surface != 0 && kind != ArrayKind::Row && surfacesMoveQuads();
    }
    ScalarRows(const LinearTexels& texels, ScalarType scalar)
        : linear(texels), rowStride(static_cast<int>(texels.strides.y)),
          planeStride(static_cast<int>(texels.strides.z)), kind(ArrayKind::Linear), type(scalar),
          bytes(bytesOf(scalar)),
          signBit(traitsOf(scalar).kind == ScalarKind::Signed && bytes < 4 ? 1U << ((8 * bytes) - 1) : 0),
          movesQuads(bytes < 8 || texels.isDense) {}

    /// Reads the first `count` of some words, of which there is at least one. `placeOf(index)` counts scalars
    /// along x. The test of the array's kind comes first, or else each read would wait for the one before it.
    template <class Word, int Most, class PlaceOf>
    __device__ std::array<Word, Most> readEach(int count, const PlaceOf& placeOf,
                                               int scalarBytes = sizeof(Word) / 4) const {
        std::array<Word, Most> words{};
        const auto readAll = [&](const auto& wordAt) {
            UNROLL for (int index = 0; index < Most; ++index) if (index == 0 || index < count) words[index] =
                wordAt(placeOf(index));
        };
        if (kind != ArrayKind::Linear) [[likely]] {
            if (kind == ArrayKind::Volume)
                readAll([&](const Int3& at) {
                    return surf3Dread<Word>(surface, at.x * scalarBytes, at.y, at.z);
                });
            else
                readAll([&](const Int3& at) { return surf2Dread<Word>(surface, at.x * scalarBytes, at.y); });
        } else if (linear.isDense) {
            readAll([&](const Int3& at) {
                return __ldg(reinterpret_cast<const Word*>(denseAddress(at, scalarBytes)));
            });
        } else {
            readAll([&](const Int3& at) { return gathered<Word>(at); });
        }
        return words;
    }

    template <class Word>
    __device__ void writeQuad(const Word& word, const Int3& at, int scalarBytes = sizeof(Word) / 4) const {
        if (kind != ArrayKind::Linear) [[likely]] {
            if (kind == ArrayKind::Volume)
                surf3Dwrite(word, surface, at.x * scalarBytes, at.y, at.z);
            else
                surf2Dwrite(word, surface, at.x * scalarBytes, at.y);
        } else if (linear.isDense) {
            *reinterpret_cast<Word*>(denseAddress(at, scalarBytes)) = word;
        } else {
            scatter(word, at);
        }
    }

    __device__ __noinline__ void writeScalar(std::uint64_t bits, Int3 at) const {
        const auto write = [&](const auto& word) {
            const int lane = at.x & ((1 << linear.channelBits) - 1);
            if (kind != ArrayKind::Linear)
                writeSurface(word, surface, kind, {at.x * bytes, at.y, at.z});
            else if (lane < linear.channels)
                *reinterpret_cast<std::decay_t<decltype(word)>*>(texelAddress(at) +
                                                                 offsetOfLane(linear, lane)) = word;
        };
        if (bytes == 8)
            write(sameBits<uint2>(bits));
        else if (bytes == 4)
            write(static_cast<std::uint32_t>(bits));
        else if (bytes == 2)
            write(static_cast<std::uint16_t>(bits));
        else
            write(static_cast<std::uint8_t>(bits));
    }

    LinearTexels linear;
    /// The strides of dense memory.
    int rowStride = 0;
    int planeStride = 0;
    cudaSurfaceObject_t surface = 0;
    ArrayKind kind = ArrayKind::Volume;
    ScalarType type = ScalarType::Float32;
    int bytes = 4;
    /// The sign bit of an integer that is narrower than 32 bits, and 0 for any other type.
    std::uint32_t signBit = 0;
    /// Whether the rows may be accessed four scalars at a time.
    bool movesQuads = false;

private:
    /// The scalars of a word of four.
    template <class Word>
    using ScalarOf = std::conditional_t<sizeof(Word) == 16, std::uint32_t,
                                        std::conditional_t<sizeof(Word) == 8, std::uint16_t, std::uint8_t>>;

    __device__ std::byte* denseAddress(const Int3& at, int scalarBytes) const {
        const NarrowStrides dense{linear.first, {scalarBytes, rowStride, planeStride}};
        return dense.along(0, dense.along(1, dense.along(2, dense.first, at.z), at.y), at.x);
    }
    __device__ std::byte* texelAddress(const Int3& at) const {
        return linear.addressOf({at.x >> linear.channelBits, at.y, at.z});
    }

    template <class Word>
    __device__ Word gathered(const Int3& at) const {
        const std::byte* const first = texelAddress(at);
        QuadBits<std::uint32_t> bits;
        UNROLL for (int lane = 0; lane < 4; ++lane) bits[lane] =
            __ldg(reinterpret_cast<const ScalarOf<Word>*>(first + offsetOfLane(linear, lane)));
        if constexpr (sizeof(Word) == 16)
            return sameBits<Word>(bits);
        else if constexpr (sizeof(Word) == 8)
            return packedShorts(bits);
        else
            return packedBytes(bits);
    }

    template <class Word>
    __device__ void scatter(const Word& word, const Int3& at) const {
        std::byte* const first = texelAddress(at);
        const QuadBits<std::uint32_t> bits = unpacked(word);
        UNROLL for (int lane = 0; lane < 4; ++lane) if (lane < 3 || linear.channels != 3) *
            reinterpret_cast<ScalarOf<Word>*>(first + offsetOfLane(linear, lane)) =
            static_cast<ScalarOf<Word>>(bits[lane]);
    }
};

}  // namespace texelscope::cuda
