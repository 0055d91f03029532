#pragma once

#include "core/engine/DeviceContext.h"

namespace texelscope {

/// The exact values of one channel at texels inside the image, from the back end's own copy if it can hold
/// the image.
std::vector<Number> valuesAt(DeviceContext& context, const ImageRequest& request, int channel,
                             std::span<const Int3> texels, const Task& task);

}  // namespace texelscope
