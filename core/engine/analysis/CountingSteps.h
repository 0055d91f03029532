#pragma once

#include "core/engine/DeviceContext.h"

namespace texelscope {

/// Steps that count the round objects of an image, with sizes that a trial run has fitted to them: smooth,
/// threshold, split, and drop the small. `channel` is taken of an image that has several, and without one
/// their colours' mean.
Steps countingStepsFor(DeviceContext& context, const ImageRequest& image, std::optional<int> channel,
                       const Task& task);

}  // namespace texelscope
