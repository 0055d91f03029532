#pragma once

#include "core/backend/ForeignMemory.h"
#include "core/cuda/Device.h"

namespace texelscope::cuda {

/// Queues a copy between two places that the GPU can address. With `widensBfloat16`, the elements that are
/// read are the upper halves of the shape's floats.
void copyStrided(const ImageShape& shape, const LentTexels& from, const LentTexels& to, const Stream& stream,
                 bool widensBfloat16 = false);

}  // namespace texelscope::cuda
