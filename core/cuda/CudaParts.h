#pragma once

#include "core/backend/Backend.h"
#include "core/cuda/Device.h"

namespace texelscope::cuda {

// The parts of the CUDA back end, one for each job. They queue their work on one stream.

std::unique_ptr<MemoryBackend> makeDeviceMemory(const Stream& stream, GpuMemory memory);
std::unique_ptr<FilterBackend> makeDeviceFilters(const Stream& stream);
std::unique_ptr<ReductionBackend> makeDeviceReductions(const Stream& stream);
std::unique_ptr<ObjectBackend> makeDeviceObjects(const Stream& stream, std::shared_ptr<Ledger> ledger,
                                                 ReductionBackend& reductions);
std::unique_ptr<DrawingBackend> makeDeviceDrawing(const Stream& stream);

}  // namespace texelscope::cuda
