#pragma once

#include "core/backend/Backend.h"

namespace texelscope {

/// Backend::apply for images in host memory.
void applyOnHost(const Operation& operation, const Assignment& job);

/// The two of them that go axis by axis.
void applyOnHost(const Convolution& convolution, const Assignment& job);
void applyOnHost(const Extreme& extreme, const Assignment& job);

[[noreturn]] void refuseUserKernel();

}  // namespace texelscope
