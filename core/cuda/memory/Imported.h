#pragma once

#include "core/backend/ForeignMemory.h"
#include "core/cuda/memory/Buffer.h"

namespace texelscope::cuda {

/// Opens memory by CUDA IPC. Null if it is on another GPU, or cannot be opened.
std::unique_ptr<ForeignMemory> importMemory(const ForeignHandle& handle, DeviceBuffer& scratch,
                                            const Stream& stream);

}  // namespace texelscope::cuda
