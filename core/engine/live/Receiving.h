#pragma once

#include "core/engine/Engine.h"
#include "core/engine/live/LiveArray.h"

namespace texelscope {

/// Takes a live array's texels into the next version of an item, on the worker thread. `old` may be null.
/// Gives nothing if they are in device memory, and must come through the host instead.
std::optional<Dataset> receive(const LiveArray& incoming, const LiveArrayPlan& plan, const Dataset* old,
                               Engine& engine, DeviceContext& context);

}  // namespace texelscope
