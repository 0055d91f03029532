#pragma once

#include "core/engine/DeviceContext.h"

namespace texelscope {

/// The stored texels of a small region, from the back end's own copy if the image fits in its memory.
HostBuffer texelsOf(DeviceContext& context, const ImageRequest& request, const Region& region,
                    const Task& task);

/// The exact values of one channel at texels inside the image, from the same place.
std::vector<Number> valuesAt(DeviceContext& context, const ImageRequest& request, int channel,
                             std::span<const Int3> texels, const Task& task);

}  // namespace texelscope
