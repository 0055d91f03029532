// A program that knows nothing of Texelscope, and stops with a kernel's output in device memory.

#include <thrust/device_vector.h>

namespace {

__global__ void fillKernel(float* out, std::size_t pitch) {
    reinterpret_cast<float*>(reinterpret_cast<char*>(out) +
                             (blockIdx.y * pitch))[(blockIdx.x * blockDim.x) + threadIdx.x] =
        static_cast<float>((blockIdx.x * blockDim.x) + threadIdx.x + (2 * blockIdx.y));
}

void stop() {}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
    constexpr std::size_t side = 4096;
    thrust::device_vector<float> values(side * side);
    fillKernel<<<dim3(side / 256, side), 256>>>(thrust::raw_pointer_cast(values.data()),
                                                side * sizeof(float));
    float* pitched = nullptr;
    std::size_t pitch = 0;
    cudaMallocPitch(&pitched, &pitch, 100 * sizeof(float), 30);
    fillKernel<<<dim3(1, 30), 100>>>(pitched, pitch);
    cudaDeviceSynchronize();
    const std::vector<int> onHost{1, 2, 3};
    stop();
    return cudaFree(pitched);
}
