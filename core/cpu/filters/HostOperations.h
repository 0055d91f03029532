#pragma once

#include "core/backend/FilterBackend.h"

namespace texelscope {

// The operations that have files of their own.

void applyOnHost(const Convolution& convolution, const OperationArgs& job);
void applyOnHost(const MinMaxFilter& extreme, const OperationArgs& job);
void applyOnHost(const Program& program, const OperationArgs& job);
void applyOnHost(const Projection& projection, const OperationArgs& job);

}  // namespace texelscope
