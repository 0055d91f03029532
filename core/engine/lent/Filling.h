#pragma once

#include "core/engine/DeviceContext.h"
#include "core/engine/lent/LentArray.h"

namespace texelscope {

/// Computes every image of a node into a caller's array of the same layout, which must be where the back end
/// computes, and must not overlap a source. The last kernel writes there directly if it can.
void fill(const LentArray& target, const SharedNode& node, DeviceContext& context, const Task& task);

}  // namespace texelscope
