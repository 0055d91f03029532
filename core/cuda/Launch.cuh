#pragma once

#include "core/cuda/Device.h"
#include "core/data/Region.h"
#include "core/kernels/HostDevice.h"

#include <algorithm>

namespace texelscope::cuda {

/// A region in the 32 bits that kernels count in.
struct Box {
    explicit Box(const Region& region) : begin(region.begin.as<int>()), end(region.end.as<int>()) {}

    /// How many texels precede `at` when the box is stored densely.
    constexpr std::int64_t offsetOf(const Int3& at) const {
        return Region{begin.as<std::int64_t>(), end.as<std::int64_t>()}.offsetOf(at.as<std::int64_t>());
    }

    Int3 begin;
    Int3 end;
};

inline constexpr int blockWidth = 32;
inline constexpr int blockHeight = 8;

struct LaunchShape {
    dim3 grid;
    dim3 block;
    std::size_t sharedBytes = 0;

    /// For kernels that use `forEachTexel`: a thread for each texel, or fewer to stay within `maxBlocks`.
    static LaunchShape covering(const Index3& size, std::int64_t maxBlocks = 1 << 15) {
        const std::int64_t across = std::min(divideRoundingUp<std::int64_t>(size.x, blockWidth), maxBlocks);
        const std::int64_t down =
            std::min(divideRoundingUp<std::int64_t>(size.y, blockHeight), maxBlocks / across);
        return {dim3(across, down, std::min(size.z, maxBlocks / (across * down))),
                dim3(blockWidth, blockHeight)};
    }

    /// A thread for each of `count` items.
    static LaunchShape linear(std::int64_t count) {
        constexpr std::int64_t threads = 256;
        return {dim3(divideRoundingUp(count, threads)), dim3(threads)};
    }

    std::int64_t blocks() const { return std::int64_t{grid.x} * grid.y * grid.z; }
};

__device__ inline unsigned int linearThread() {
    return (blockIdx.x * blockDim.x) + threadIdx.x;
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

template <class... Parameters>
void launch(std::string_view doing, void (*kernel)(Parameters...), const LaunchShape& shape,
            const Stream& stream, std::type_identity_t<Parameters>... arguments) {
    std::array<void*, sizeof...(Parameters)> pointers{&arguments...};
    check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), shape.grid, shape.block, pointers.data(),
                           shape.sharedBytes, stream.get()),
          doing);
}

/// CUDA loads a kernel at its first launch. Doing that beforehand keeps it out of the kernel's time.
template <class... Parameters>
void preload(void (*kernel)(Parameters...)) {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(kernel)), "loading a kernel");
}

}  // namespace texelscope::cuda
