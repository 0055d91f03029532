#pragma once

#include "core/cuda/filters/Channels.cuh"

namespace texelscope::cuda {

/// Four neighbouring scalars of a row, as the bits of the type that a texture unit widens them to.
template <class Bits>
using QuadBits = std::array<Bits, 4>;

/// One array of an image as rows of scalars, with the channels of a texel side by side. One access to its
/// surface moves four scalars.
struct ScalarRows {
    ScalarRows() = default;
    ScalarRows(const ArrayStorage::Part& part, ScalarType scalar)
        : surface(part.surface.value().get()), kind(part.array->kind()), type(scalar),
          bytes(bytesOf(scalar)) {}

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
        UNROLL for (int index = 0; index < 4; ++index) {
            const std::uint32_t own = bytes == 1
                                          ? (words.x >> (8 * index)) & 0xffU
                                          : ((index < 2 ? words.x : words.y) >> (16 * (index % 2))) & 0xffffU;
            bits[index] = own;
            if (type == ScalarType::Int8)
                bits[index] = static_cast<std::uint32_t>(static_cast<int>(own << 24U) >> 24);
            if (type == ScalarType::Int16)
                bits[index] = static_cast<std::uint32_t>(static_cast<int>(own << 16U) >> 16);
            if (type == ScalarType::Float16)
                bits[index] = sameBits<std::uint32_t>(__half2float(__ushort_as_half(own)));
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

    /// The array's surface, or 0 for an image that cannot be read as rows of scalars.
    cudaSurfaceObject_t surface = 0;
    ArrayKind kind = ArrayKind::Volume;
    ScalarType type = ScalarType::Float32;
    int bytes = 4;
};

}  // namespace texelscope::cuda
