#include "core/cuda/memory/QuadAccess.h"
#include "core/cuda/memory/Texels.cuh"
#include <map>
#include <mutex>
#include <numeric>

namespace texelscope::cuda {
namespace {

constexpr int trialQuads = 2;

/// Copies the first quad of the second row over its second quad.
template <class Word>
__global__ void copyQuadKernel(cudaSurfaceObject_t surface, ArrayKind kind) {
    const Word word =
        kind == ArrayKind::Volume ? surf3Dread<Word>(surface, 0, 1, 0) : surf2Dread<Word>(surface, 0, 1);
    writeSurface(word, surface, kind, {sizeof word, 1, 0});
}

template <class Word>
bool movesQuads(ArrayKind kind) {
    constexpr std::string_view doing = "trying wide accesses to surfaces";
    constexpr std::size_t rowBytes = trialQuads * sizeof(Word);
    const cudaChannelFormatDesc format{2 * sizeof(Word), 0, 0, 0, cudaChannelFormatKindUnsigned};
    const cudaExtent plane{std::size_t{4} * trialQuads, 2, 1};
    Handle<cudaArray_t, cudaFreeArray> array;
    check(cudaMalloc3DArray(array.receiver(), &format,
                            {plane.width, plane.height, kind == ArrayKind::Volume ? 2U : 0U},
                            cudaArraySurfaceLoadStore),
          doing);
    const Surface surface(array.get());

    std::array<std::uint8_t, 2 * rowBytes> bytes{};
    std::iota(bytes.begin(), bytes.end(), 1);
    auto expected = bytes;
    std::copy_n(&bytes[rowBytes], sizeof(Word), &expected[rowBytes + sizeof(Word)]);
    const cudaPitchedPtr onHost{bytes.data(), rowBytes, plane.width, plane.height};
    const cudaMemcpy3DParms in{
        .srcPtr = onHost, .dstArray = array.get(), .extent = plane, .kind = cudaMemcpyDefault};
    const cudaMemcpy3DParms out{
        .srcArray = array.get(), .dstPtr = onHost, .extent = plane, .kind = cudaMemcpyDefault};
    cudaSurfaceObject_t handle = surface.get();
    std::array<void*, 2> arguments{&handle, &kind};
    check(cudaMemcpy3D(&in), doing);
    check(cudaLaunchKernel(reinterpret_cast<const void*>(copyQuadKernel<Word>), 1, 1, arguments.data(), 0,
                           nullptr),
          doing);
    check(cudaMemcpy3D(&out), doing);
    return bytes == expected;
}

bool movesQuadsOfEveryWidth(ArrayKind kind) {
    return movesQuads<unsigned int>(kind) && movesQuads<uint2>(kind) && movesQuads<uint4>(kind);
}

}  // namespace

bool surfacesMoveQuads() {
    static std::mutex mutex;
    static std::map<int, bool> answers;
    int device = 0;
    check(cudaGetDevice(&device), "finding the GPU");
    const std::scoped_lock lock(mutex);
    if (!answers.contains(device))
        answers.emplace(device, movesQuadsOfEveryWidth(ArrayKind::Picture) &&
                                    movesQuadsOfEveryWidth(ArrayKind::Volume));
    return answers.at(device);
}

}  // namespace texelscope::cuda
