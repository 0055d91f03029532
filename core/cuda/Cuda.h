#pragma once

#include "core/backend/Backend.h"
#include "core/backend/DeviceReport.h"

// All that the rest of the program sees of CUDA. It needs none of CUDA's headers.

namespace texelscope {

/// Whether to measure each GPU's free memory. Measuring needs a CUDA context, which costs time and some of
/// that memory.
enum class FreeMemory : std::uint8_t { Skip, Measure };

/// Describes the driver and the GPUs. Never fails: whatever is wrong is in the report.
DeviceReport reportDevices(FreeMemory freeMemory);

/// Takes the device for the calling thread. Throws DeviceError that says why it cannot.
std::unique_ptr<Backend> makeCudaBackend(int device, GpuMemory memory, const std::shared_ptr<Ledger>& ledger);

}  // namespace texelscope
