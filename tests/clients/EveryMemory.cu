// Shows the numbers from 0 to 359 out of each kind of memory that the C++ header takes.

#include <cuda_runtime.h>
#include <numeric>
#include <texelscope.h>

namespace {

constexpr std::size_t width = 12;
constexpr std::size_t height = 6;
constexpr std::size_t depth = 5;
constexpr std::size_t count = width * height * depth;
constexpr std::size_t rowBytes = width * sizeof(float);

/// Whoever does not wait for it sees the wrong numbers.
__global__ void countSlowly(float* out) {
    for (const long long start = clock64(); clock64() - start < 100'000'000;) {
    }
    out[threadIdx.x] = static_cast<float>(threadIdx.x);
}

}  // namespace

int main() {
    const texelscope::Extent size{width, height, depth};
    std::vector<float> host(count);
    std::iota(host.begin(), host.end(), 0.0F);
    texelscope::show("host", host.data(), size);

    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    std::array<float*, 4> memory{};
    cudaMalloc(memory.data(), 2 * count * sizeof(float));
    memory[0] += count;
    cudaMallocManaged(&memory[1], count * sizeof(float));
    cudaMallocAsync(&memory[2], count * sizeof(float), stream);
    cudaMallocHost(&memory[3], count * sizeof(float));
    const std::array names{"device", "managed", "pooled", "pinned"};
    for (std::size_t index = 0; index < memory.size(); ++index) {
        countSlowly<<<1, count, 0, stream>>>(memory.at(index));
        texelscope::show(names.at(index), memory.at(index), size, {.stream = stream});
    }
    texelscope::show("float4", reinterpret_cast<const float4*>(memory[0]), {width / 4, height, depth});
    texelscope::show("picture", memory[0], {width, height * depth});

    cudaMemcpy3DParms copy{};
    copy.srcPtr = {host.data(), rowBytes, width, height};
    copy.extent = {rowBytes, height, depth};
    copy.kind = cudaMemcpyHostToDevice;
    cudaMalloc3D(&copy.dstPtr, copy.extent);
    cudaMemcpy3D(&copy);
    texelscope::show<float>("pitched", copy.dstPtr, size);

    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    copy.dstPtr = {};
    copy.extent.width = width;
    cudaMalloc3DArray(&copy.dstArray, &format, copy.extent);
    cudaMemcpy3D(&copy);
    texelscope::show("array", copy.dstArray);
}
