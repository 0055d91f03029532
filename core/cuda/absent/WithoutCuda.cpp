#include "core/cuda/Cuda.h"

namespace texelscope {

DeviceReport reportDevices(FreeMemory /*freeMemory*/) {
    return {.reason = "This copy of Texelscope was built without CUDA."};
}

std::unique_ptr<Backend> makeCudaBackend(int /*device*/, GpuMemory /*memory*/,
                                         const std::shared_ptr<Ledger>& /*ledger*/) {
    throw DeviceError(reportDevices(FreeMemory::Skip).reason);
}

}  // namespace texelscope
