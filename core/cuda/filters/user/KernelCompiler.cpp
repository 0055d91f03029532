#include "core/cuda/filters/user/KernelCompiler.h"

#include "core/base/Errors.h"
#include "core/base/Text.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <nvrtc.h>

namespace texelscope::cuda {
namespace {

constexpr std::string_view beforeUserCode = R"(
#define PARAMETER(name, initial, low, high) extern "C" { __constant__ float name; }

struct Sampler {
    __device__ int inside(int index, int length) const {
        if (index >= 0 && index < length) return index;
        if (length == 1 || border == 0) return index < 0 ? 0 : length - 1;
        if (border == 3) return -1;
        const int period = border * length;
        const int phase = (index % period + period) % period;
        return phase < length ? phase : period - 1 - phase;
    }
    __device__ float operator()(int x, int y, int z, int ofChannel) const {
        x = inside(x, size.x), y = inside(y, size.y), z = inside(z, size.z);
        if ((x | y | z) < 0) return fill;
        ofChannel = min(max(ofChannel, 0), channels - 1);
        const cudaTextureObject_t part = parts[ofChannel / 4];
        const float4 four = dimensions == 3   ? tex3D<float4>(part, x + 0.5f, y + 0.5f, z + 0.5f)
                            : dimensions == 2 ? tex2D<float4>(part, x + 0.5f, y + 0.5f)
                                              : tex1D<float4>(part, x + 0.5f);
        const int lane = ofChannel % 4;
        return lane == 0 ? four.x : lane == 1 ? four.y : lane == 2 ? four.z : four.w;
    }
    __device__ float operator()(int x, int y, int z) const { return (*this)(x, y, z, channel); }
    __device__ float operator()(int3 at) const { return (*this)(at.x, at.y, at.z); }

    __device__ float linear(float x, float y, float z) const {
        const float3 first = {floorf(x), floorf(y), floorf(z)};
        float sum = 0;
        for (int corner = 0; corner < 8; ++corner) {
            const int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
            const float weight = fabsf(1 - i - (x - first.x)) * fabsf(1 - j - (y - first.y)) * fabsf(1 - k - (z - first.z));
            if (weight != 0) sum += weight * (*this)(int(first.x) + i, int(first.y) + j, int(first.z) + k);
        }
        return sum;
    }

    const cudaTextureObject_t* parts;
    int3 size;
    int channels;
    int channel;
    float3 spacing;
    int dimensions;
    int border;
    float fill;
};
)";

constexpr std::string_view afterUserCode = R"cuda(
#line 1 "the call of texel(int3 at, const Sampler& image)"
extern "C" __global__ void texelscopeKernel(Sampler image, int3 begin, int3 end, cudaSurfaceObject_t out, int lanes) {
    for (int z = begin.z + blockIdx.z; z < end.z; z += gridDim.z)
        for (int y = begin.y + blockIdx.y * blockDim.y + threadIdx.y; y < end.y; y += gridDim.y * blockDim.y)
            for (int x = begin.x + blockIdx.x * blockDim.x + threadIdx.x; x < end.x;
                 x += gridDim.x * blockDim.x) {
                const float value = texel(make_int3(x, y, z), image);
                const int byte = 4 * (x * lanes + image.channel % 4);
                if (image.dimensions == 3)
                    surf3Dwrite(value, out, byte, y, z);
                else if (image.dimensions == 2)
                    surf2Dwrite(value, out, byte, y);
                else
                    surf1Dwrite(value, out, byte);
            }
}
)cuda";

#define NVRTC(function) reinterpret_cast<decltype(&(function))>(dlsym(library, #function))

CompilerAbilities abilitiesOf(void* library) {
    int major = 0;
    int minor = 0;
    int count = 0;
    NVRTC(nvrtcVersion)(&major, &minor);
    NVRTC(nvrtcGetNumSupportedArchs)(&count);
    CompilerAbilities abilities{(1000 * major) + (10 * minor), std::vector<int>(count)};
    NVRTC(nvrtcGetSupportedArchs)(abilities.capabilities.data());
    // NVRTC opens its builtins library by name, and does not look where this program does.
    dlopen(fmt::format("libnvrtc-builtins.so.{}.{}", major, minor).c_str(), RTLD_LAZY);
    return abilities;
}

/// The library of an NVRTC that suits a GPU, which then stays loaded, and the capability to compile for.
std::pair<void*, int> compilerFor(const KernelTarget& target) {
    std::vector<void*> libraries;
    std::vector<CompilerAbilities> compilers;
    std::string found;
    for (const int major : {13, 12}) {
        void* const library = dlopen(fmt::format("libnvrtc.so.{}", major).c_str(), RTLD_LAZY);
        if (library == nullptr) continue;
        libraries.push_back(library);
        const int version = compilers.emplace_back(abilitiesOf(library)).version;
        found = fmt::format("NVRTC {}.{} does not suit this GPU and its driver", version / 1000,
                            version % 1000 / 10);
    }
    if (const std::optional<CompilerChoice> choice = chooseCompiler(compilers, target))
        return {libraries[choice->compiler], choice->capability};
    const int major = target.driverVersion < 13000 || target.capability < 75 ? 12 : 13;
    throw Error(fmt::format("A kernel of your own needs NVRTC, and {0}. Install the CUDA {1} toolkit, or run "
                            "\"pip install '{2}=={1}.*'\", and put the library's folder in LD_LIBRARY_PATH.",
                            found.empty() ? fmt::format("libnvrtc.so.{} was not found", major) : found, major,
                            major == 12 ? "nvidia-cuda-nvrtc-cu12" : "nvidia-cuda-nvrtc"));
}

}  // namespace

std::string compileKernel(const KernelSource& source, const KernelTarget& target) {
    void* library = nullptr;
    int capability = 0;
    std::tie(library, capability) = compilerFor(target);
    const bool isMachineCode = capability == target.capability;
    std::string name = source.path.filename().string();
    std::ranges::replace_if(
        name, [](char letter) { return letter == '"' || letter == '\\' || letter == '\n'; }, '_');
    const std::string text =
        fmt::format("{}#line 1 \"{}\"\n{}\n{}", beforeUserCode, name, source.text, afterUserCode);
    nvrtcProgram created = nullptr;
    if (NVRTC(nvrtcCreateProgram)(&created, text.c_str(), "texelscope", 0, nullptr, nullptr) != NVRTC_SUCCESS)
        throw Error("NVRTC could not be started.");
    const std::shared_ptr<std::remove_pointer_t<nvrtcProgram>> program(
        created, [destroy = NVRTC(nvrtcDestroyProgram)](nvrtcProgram own) { destroy(&own); });

    const std::string architecture =
        fmt::format("--gpu-architecture={}_{}", isMachineCode ? "sm" : "compute", capability);
    const std::string folder = "--include-path=" + source.path.parent_path().string();
    const std::array options{architecture.c_str(), folder.c_str(), "--std=c++20",
                             "--device-as-default-execution-space", "--generate-line-info"};
    std::size_t size = 0;
    std::string result;
    if (NVRTC(nvrtcCompileProgram)(created, options.size(), options.data()) != NVRTC_SUCCESS) {
        NVRTC(nvrtcGetProgramLogSize)(created, &size);
        result.resize(size);
        NVRTC(nvrtcGetProgramLog)(created, result.data());
        throw Error(std::string(
            trimmed(std::string_view(result).substr(0, std::min(result.find('\0'), result.rfind("\n\n"))))));
    }
    (isMachineCode ? NVRTC(nvrtcGetCUBINSize) : NVRTC(nvrtcGetPTXSize))(created, &size);
    result.resize(size);
    (isMachineCode ? NVRTC(nvrtcGetCUBIN) : NVRTC(nvrtcGetPTX))(created, result.data());
    return result;
#undef NVRTC
}

}  // namespace texelscope::cuda
