#pragma once

#include "core/engine/Engine.h"
#include "core/link/Socket.h"

namespace texelscope {

/// Answers a fetch with level 0 of a dataset after its steps. Throws Disconnected for any failure once the
/// answer has begun.
void sendArray(const ImageRequest& item, bool hasGeometry, Engine& engine, const Connection& connection,
               const Task& task);

}  // namespace texelscope
