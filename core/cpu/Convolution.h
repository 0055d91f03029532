#pragma once

#include "core/backend/Backend.h"

namespace texelscope {

/// Backend::convolve for storage in host memory.
void convolveOnHost(const Operand& in, const Separable& kernel, const Region& region, Storage& out,
                    const Task& task);

}  // namespace texelscope
