#pragma once

#include "core/cuda/filters/Channels.cuh"
#include "core/cuda/memory/QuadAccess.h"

namespace texelscope::cuda {

/// Four neighbouring scalars of a row, as the bits of the type that a texture unit widens them to.
template <class Bits>
using QuadBits = std::array<Bits, 4>;

/// One array of an image as rows of scalars, with the channels of a texel side by side. One access to its
/// surface moves four scalars.
struct ScalarRows {
    ScalarRows() = default;
    ScalarRows(const ArrayStorage::Part& part, ScalarType scalar)
        : surface(part.surface ? part.surface->get() : 0), kind(part.array->kind()), type(scalar),
          bytes(bytesOf(scalar)),
          signBit(traitsOf(scalar).kind == ScalarKind::Signed && bytes < 4 ? 1U << ((8 * bytes) - 1) : 0),
          movesQuads(surface != 0 && surfacesMoveQuads()) {}

    /// Reads a word from the surface. `at.x` counts scalars, and is a multiple of 4.
    template <class Word>
    __device__ Word read(const Int3& at) const {
        if (kind == ArrayKind::Volume) return surf3Dread<Word>(surface, at.x * bytes, at.y, at.z);
        return kind == ArrayKind::Picture ? surf2Dread<Word>(surface, at.x * bytes, at.y)
                                          : surf1Dread<Word>(surface, at.x * bytes);
    }

    template <class Word>
    __device__ void write(const Word& word, const Int3& at) const {
        writeSurface(word, surface, kind, {at.x * bytes, at.y, at.z});
    }

    /// Reads the words that hold four scalars of up to 32 bits.
    __device__ uint4 readPacked(const Int3& at) const {
        if (bytes == 4) return read<uint4>(at);
        if (bytes == 1) return {read<unsigned int>(at)};
        const auto words = read<uint2>(at);
        return {words.x, words.y};
    }

    __device__ QuadBits<std::uint32_t> unpacked(const uint4& words) const {
        QuadBits<std::uint32_t> bits{words.x, words.y, words.z, words.w};
        if (bytes == 4) return bits;
        const unsigned int width = 8 * bytes;
        const std::uint32_t mask = (1U << width) - 1;
        const std::uint32_t second = bytes == 1 ? words.x >> 16U : words.y;
        bits = {words.x & mask, (words.x >> width) & mask, second & mask, (second >> width) & mask};
        if (type == ScalarType::Float16) {
            UNROLL for (std::uint32_t& own : bits) own =
                sameBits<std::uint32_t>(__half2float(__ushort_as_half(own)));
        } else if (signBit != 0) {
            UNROLL for (std::uint32_t& own : bits) own = (own ^ signBit) - signBit;
        }
        return bits;
    }

    __device__ QuadBits<std::uint64_t> readWide(const Int3& at) const {
        return sameBits<QuadBits<std::uint64_t>>(
            std::array<uint4, 2>{read<uint4>(at), read<uint4>(at + Int3{2, 0, 0})});
    }

    /// Writes four scalars of up to 32 bits, of which float16 are given as their own bits.
    __device__ void writeQuad(const QuadBits<std::uint32_t>& bits, const Int3& at) const {
        const auto pair = [](std::uint32_t low, std::uint32_t high, unsigned int width) {
            return (low & ((1U << width) - 1)) | (high << width);
        };
        if (bytes == 4)
            write(uint4{bits[0], bits[1], bits[2], bits[3]}, at);
        else if (bytes == 2)
            write(uint2{pair(bits[0], bits[1], 16), pair(bits[2], bits[3], 16)}, at);
        else
            write(pair(pair(bits[0], bits[1], 8), pair(bits[2], bits[3], 8), 16), at);
    }

    __device__ void writeQuad(const QuadBits<std::uint64_t>& bits, const Int3& at) const {
        const auto halves = sameBits<std::array<uint4, 2>>(bits);
        write(halves[0], at);
        write(halves[1], at + Int3{2, 0, 0});
    }

    __device__ __noinline__ void writeScalar(std::uint64_t bits, Int3 at) const {
        if (bytes == 8)
            write(sameBits<uint2>(bits), at);
        else if (bytes == 4)
            write(static_cast<std::uint32_t>(bits), at);
        else if (bytes == 2)
            write(static_cast<std::uint16_t>(bits), at);
        else
            write(static_cast<std::uint8_t>(bits), at);
    }

    cudaSurfaceObject_t surface = 0;
    ArrayKind kind = ArrayKind::Volume;
    ScalarType type = ScalarType::Float32;
    int bytes = 4;
    /// The sign bit of an integer that is narrower than 32 bits, and 0 for any other type.
    std::uint32_t signBit = 0;
    /// Whether the array has a surface, and that may be accessed four scalars at a time.
    bool movesQuads = false;
};

}  // namespace texelscope::cuda
