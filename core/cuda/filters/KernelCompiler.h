#pragma once

#include "core/backend/Operation.h"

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

/// Machine code for a compute capability, such as 90, by NVRTC. Throws Error with the compiler's messages, or
/// with how to get the compiler.
std::string compileKernel(const KernelSource& source, int capability);

}  // namespace texelscope::cuda
