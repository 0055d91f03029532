#pragma once

#include "core/backend/Backend.h"

namespace texelscope {

/// Backend::apply for images in host memory.
void applyOnHost(const Operation& operation, const OperationArgs& job);

/// The two of them that go axis by axis.
void applyOnHost(const Convolution& convolution, const OperationArgs& job);
void applyOnHost(const MinMaxFilter& extreme, const OperationArgs& job);

[[noreturn]] void refuseUserKernel();

}  // namespace texelscope
