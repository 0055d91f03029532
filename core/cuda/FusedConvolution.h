#pragma once

#include "core/cuda/ArrayStorage.h"

namespace texelscope::cuda {

/// Returns what launches a single kernel for all three axes, or nothing if that kernel does not apply.
/// It takes volumes of one channel and up to 32 bits, with a clamped border and one radius from 1 to 16.
std::function<void()> prepareFusedConvolution(const Operand& in, const Separable& kernel,
                                              const Region& region, const ArrayStorage& out,
                                              const Stream& stream);

}  // namespace texelscope::cuda
