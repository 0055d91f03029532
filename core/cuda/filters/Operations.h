#pragma once

#include "core/cuda/memory/ArrayStorage.h"

// The kernels of FilterBackend::apply. Each of these only queues its work.

namespace texelscope::cuda {

/// Runs a tuned kernel, if the window is a cube and the image a volume of up to 32 bits. Each overload
/// returns false for anything else.
bool march(const Convolution& convolution, const OperationArgs& job, const Stream& stream);
bool march(const MinMaxFilter& extreme, const OperationArgs& job, const Stream& stream);
bool march(const Median& median, const OperationArgs& job, const Stream& stream);
bool march(const Derivative& derivative, const OperationArgs& job, const Stream& stream);

/// The radius of a window that the tuned kernels might take, or 0 for any other window.
inline int marchingRadius(const Window& window, const OperationArgs& job) {
    const int side = window.size.x;
    const bool fits = side % 2 == 1 && window == Window::centred({side, side, side});
    const int widest = std::max(bytesOf(job.in().storage->shape().type), bytesOf(job.out->shape().type));
    return fits && widest <= 4 ? side / 2 : 0;
}

/// Applies a separable filter in one pass for each axis, through `scratch`, for any window.
void applyInPasses(const Convolution& convolution, const OperationArgs& job, DeviceBuffer& scratch,
                   const Stream& stream);
void applyInPasses(const MinMaxFilter& extreme, const OperationArgs& job, DeviceBuffer& scratch,
                   const Stream& stream);

void runProgram(const Program& program, const OperationArgs& job, DeviceBuffer& scratch,
                const Stream& stream);
void project(const Projection& projection, const OperationArgs& job, const Stream& stream);

/// Applies any operation but a user's kernel or a function of a field, by the quickest kernel that takes it.
void applyOnDevice(const Operation& operation, const OperationArgs& job, DeviceBuffer& scratch,
                   const Stream& stream);

}  // namespace texelscope::cuda
