#pragma once

#include "core/cuda/memory/LinearTexels.h"

#include <cuda_fp16.h>

namespace texelscope::cuda {

/// Linear memory whose strides have 32 bits, so that each axis adds one instruction to an address.
struct NarrowStrides {
    /// The compiler would regroup a plain sum of products into multiplications of 64 bits, which take five.
    __device__ std::byte* along(int axis, std::byte* address, int steps) const {
        asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(address) : "r"(steps), "r"(strides[axis]));
        __builtin_assume(__isGlobal(address) != 0);
        return address;
    }
    __device__ std::byte* addressOf(const Int3& at) const {
        return along(2, along(1, along(0, first, at.x), at.y), at.z);
    }

    std::byte* first = nullptr;
    Int3 strides;
};

/// Loads several scalars of up to 32 bits. The test of their size comes first, so that all are under way at
/// once.
template <int Count, class AddressOf>
__device__ std::array<std::uint32_t, Count> loadEach(int bytes, const AddressOf& addressOf) {
    std::array<std::uint32_t, Count> bits;
    const auto loadAs = [&]<class Scalar>(Scalar) {
        UNROLL for (int index = 0; index < Count; ++index) bits[index] =
            __ldg(reinterpret_cast<const Scalar*>(addressOf(index)));
    };
    if (bytes == 4)
        loadAs(std::uint32_t{});
    else if (bytes == 2)
        loadAs(std::uint16_t{});
    else
        loadAs(std::uint8_t{});
    return bits;
}

/// Widens loaded scalars as a texture unit does: signed integers keep their sign, and halves become floats.
template <std::size_t Count>
__device__ void widenEach(ScalarType type, std::array<std::uint32_t, Count>& bits) {
    if (type == ScalarType::Float16) {
        UNROLL for (std::uint32_t& own : bits) own =
            sameBits<std::uint32_t>(__half2float(__ushort_as_half(own)));
    } else if (type == ScalarType::Int8 || type == ScalarType::Int16) {
        const std::uint32_t sign = type == ScalarType::Int8 ? 0x80U : 0x8000U;
        UNROLL for (std::uint32_t& own : bits) own = (own ^ sign) - sign;
    }
}

__device__ inline const std::byte* clampedAddress(const LinearTexels& texels, const Int3& at) {
    const auto clamped = [](int index, int last) { return min(max(index, 0), last); };
    return texels.addressOf(
        {clamped(at.x, texels.last.x), clamped(at.y, texels.last.y), clamped(at.z, texels.last.z)});
}

__device__ inline std::int64_t offsetOfLane(const LinearTexels& texels, int lane) {
    if (lane < 2) return lane == 0 ? 0 : texels.laneOffsets[0];
    return lane == 2 ? texels.laneOffsets[1] : texels.laneOffsets[2];
}

/// One channel of some texels that are `step` rows apart. Its scalars have up to 32 bits.
template <int Count>
__device__ std::array<std::uint32_t, Count> linearColumn(const LinearTexels& texels, int lane,
                                                         const Int3& top, int step) {
    const std::byte* const first = clampedAddress(texels, {top.x, 0, top.z}) + offsetOfLane(texels, lane);
    auto bits = loadEach<Count>(texels.bytes, [&](int index) {
        return first + (min(max(top.y + (index * step), 0), texels.last.y) * texels.strides.y);
    });
    widenEach(texels.type, bits);
    return bits;
}

/// A whole texel as the four words that a texture unit would give. Words beyond its channels have no meaning.
__device__ inline uint4 linearTexel(const LinearTexels& texels, const Int3& at) {
    const std::byte* const first = clampedAddress(texels, at);
    const auto addressOf = [&](int lane) {
        return first + (lane < texels.channels ? offsetOfLane(texels, lane) : 0);
    };
    if (texels.bytes == 8)
        return sameBits<uint4>(
            std::array<std::uint64_t, 2>{*reinterpret_cast<const std::uint64_t*>(first),
                                         *reinterpret_cast<const std::uint64_t*>(addressOf(1))});
    auto bits = loadEach<4>(texels.bytes, addressOf);
    widenEach(texels.type, bits);
    return sameBits<uint4>(bits);
}

}  // namespace texelscope::cuda
