// Heat spreads from a ball and a bar, and Texelscope shows it as it does. Usage: heat [STEPS]

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <texelscope.h>
#include <utility>

namespace {

constexpr int side = 128;

/// The box wraps around.
__device__ int indexOf(int x, int y, int z) {
    return (((((z + side) % side) * side) + ((y + side) % side)) * side) + ((x + side) % side);
}

__device__ int3 ownCell() {
    return {static_cast<int>(threadIdx.x), static_cast<int>(blockIdx.x), static_cast<int>(blockIdx.y)};
}

__global__ void heatUp(float* temperature) {
    const auto [x, y, z] = ownCell();
    const bool isInBall = ((x - 48) * (x - 48)) + ((y - 64) * (y - 64)) + ((z - 64) * (z - 64)) < 24 * 24;
    const bool isInBar = x >= 88 && x < 100 && y >= 24 && y < 104 && z >= 52 && z < 76;
    temperature[indexOf(x, y, z)] = isInBall || isInBar ? 100 : 20;
}

__global__ void diffuse(const float* from, float* to) {
    const auto [x, y, z] = ownCell();
    const float around = from[indexOf(x - 1, y, z)] + from[indexOf(x + 1, y, z)] +
                         from[indexOf(x, y - 1, z)] + from[indexOf(x, y + 1, z)] +
                         from[indexOf(x, y, z - 1)] + from[indexOf(x, y, z + 1)];
    to[indexOf(x, y, z)] = (from[indexOf(x, y, z)] / 4) + (around / 8);
}

}  // namespace

int main(int count, char** arguments) {
    const long steps = count > 1 ? std::strtol(arguments[1], nullptr, 10) : 2000;
    float* now = nullptr;
    float* next = nullptr;
    for (float** const field : {&now, &next})
        if (const cudaError_t status = cudaMalloc(field, sizeof(float) * side * side * side);
            status != cudaSuccess) {
            std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
            return 1;
        }

    heatUp<<<dim3(side, side), side>>>(now);
    for (long step = 0; step < steps; ++step) {
        diffuse<<<dim3(side, side), side>>>(now, next);
        std::swap(now, next);
        texelscope::show("temperature", now, {side, side, side});
    }
    cudaFree(now);
    cudaFree(next);
}
