#pragma once

#include "core/backend/FilterBackend.h"
#include "core/cuda/Device.h"

namespace texelscope::cuda {

void codeBlocks(const BlockCoding& coding, const OperationArgs& job, const Stream& stream);

}  // namespace texelscope::cuda
