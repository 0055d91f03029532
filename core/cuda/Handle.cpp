#include "core/cuda/Handle.h"

#include "core/base/Errors.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace texelscope::cuda {

void check(cudaError_t status, std::string_view doing) {
    if (status == cudaSuccess) return;
    cudaGetLastError();
    if (status == cudaErrorMemoryAllocation)
        throw OutOfMemory(fmt::format(
            "The GPU ran out of memory while {}. Close other data or other programs, or use the CPU.",
            doing));

    constexpr std::array sticky{
        cudaErrorIllegalAddress,      cudaErrorLaunchTimeout,      cudaErrorLaunchFailure,
        cudaErrorHardwareStackError,  cudaErrorIllegalInstruction, cudaErrorMisalignedAddress,
        cudaErrorInvalidAddressSpace, cudaErrorInvalidPc,          cudaErrorAssert,
        cudaErrorECCUncorrectable};
    const std::string message = fmt::format("CUDA failed while {}: {}.", doing, cudaGetErrorString(status));
    if (std::ranges::find(sticky, status) != sticky.end())
        throw DeviceLost(message + " The GPU cannot be used until Texelscope is restarted.");
    throw DeviceError(message);
}

}  // namespace texelscope::cuda
