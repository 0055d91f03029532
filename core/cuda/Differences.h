#pragma once

#include "core/cuda/ArrayStorage.h"

namespace texelscope::cuda {

/// Queues Backend::subtract.
void subtract(const Operand& value, const Operand& reference, DifferenceKind kind, const Region& region,
              const ArrayStorage& out, const Stream& stream);

}  // namespace texelscope::cuda
