#pragma once

#include "core/cuda/Device.h"
#include "core/data/geometry/Region.h"
#include "core/kernels/HostDevice.h"

#include <algorithm>

namespace texelscope::cuda {

/// A region in the 32 bits that kernels count in.
struct Box {
    constexpr explicit Box(const Region& region) : begin(region.begin.as<int>()), end(region.end.as<int>()) {}

    /// How many texels precede `at` when the box is stored densely.
    constexpr std::int64_t offsetOf(const Int3& at) const {
        return Region{begin.as<std::int64_t>(), end.as<std::int64_t>()}.offsetOf(at.as<std::int64_t>());
    }

    Int3 begin;
    Int3 end;
};

/// Four values that are loaded or stored at once.
template <class Value>
struct alignas(16) Quad {
    __device__ void copyTo(Value* out) const {
        const Quad whole = *this;
        memcpy(out, &whole, sizeof whole);
    }

    Value x, y, z, w;
};

__device__ inline unsigned int linearThread() {
    return (blockIdx.x * blockDim.x) + threadIdx.x;
}

__device__ inline Int3 blockIndex() {
    return Vector3<unsigned int>{blockIdx.x, blockIdx.y, blockIdx.z}.as<int>();
}

/// The shared memory whose size a launch has asked for.
template <class T>
__device__ T* sharedMemory() {
    extern __shared__ uint4 dynamicMemory[];  // NOLINT: dynamic shared memory has this form.
    return reinterpret_cast<T*>(dynamicMemory);
}

template <class Visitor>
__device__ void forEachTexel(const Box& box, const Visitor& visit) {
    const Int3 first =
        box.begin +
        Vector3<unsigned int>{linearThread(), (blockIdx.y * blockDim.y) + threadIdx.y, blockIdx.z}.as<int>();
    const Int3 stride =
        Vector3<unsigned int>{gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z}.as<int>();
    for (int z = first.z; z < box.end.z; z += stride.z)
        for (int y = first.y; y < box.end.y; y += stride.y)
            for (int x = first.x; x < box.end.x; x += stride.x) visit(Int3{x, y, z});
}

/// A launch as the timeline names it.
struct Purpose {
    /// A phrase that completes "CUDA failed while".
    std::string_view doing;
    /// The fewest bytes that the launch must read and write.
    std::int64_t bytes = 0;
};

template <class... Parameters>
void launch(const Purpose& purpose, void (*kernel)(Parameters...), const LaunchShape& shape,
            const Stream& stream, std::type_identity_t<Parameters>... arguments) {
    std::array<void*, sizeof...(Parameters)> pointers{static_cast<void*>(&arguments)...};
    stream.recorder().launch({.name = std::string(purpose.doing), .bytes = purpose.bytes},
                             reinterpret_cast<const void*>(kernel), shape, pointers.data());
}

}  // namespace texelscope::cuda
