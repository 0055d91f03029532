#pragma once

#include "core/backend/Operation.h"
#include "core/cuda/filters/user/CompilerChoice.h"

namespace texelscope::cuda {

/// The name of the kernel that calls the user's function.
inline constexpr const char* userKernelName = "texelscopeKernel";

/// The argument of the generated kernel, with the layout of the Sampler that the user's function sees.
struct UserSampler {
    /// A texture object for each four channels.
    const unsigned long long* parts = nullptr;
    Int3 size;
    int channels = 1;
    int channel = 0;
    Float3 spacing;
    int dimensions = 3;
    int border = 0;
    float fill = 0;
};

/// Code that the driver can load for a GPU, by NVRTC. Throws Error with the compiler's messages, or with how
/// to get a compiler that suits.
std::string compileKernel(const KernelSource& source, const KernelTarget& target);

}  // namespace texelscope::cuda
