#pragma once

#include "core/cuda/filters/quads/ScalarRows.cuh"

namespace texelscope::cuda {

// Kernels that take all the channels of an array at once see rows of scalars, and move them four at a time.
// Positions along x count scalars. A sector of an array holds 16 bytes of each of two rows, so a warp always
// takes eight quads in each of four rows.

constexpr int tileThreads = 256;

template <class Value>
using Four = std::array<Value, 4>;

/// Whether an operation's input and result have scalars of up to 32 bits.
inline bool hasNarrowScalars(const OperationArgs& job) {
    return std::max(bytesOf(job.in().storage->shape().type), bytesOf(job.out->shape().type)) <= 4;
}

constexpr int roundedUp(int value, int multiple) {
    return divideRoundingUp(value, multiple) * multiple;
}

}  // namespace texelscope::cuda
