#pragma once

#include "core/engine/DeviceContext.h"

namespace texelscope {

struct TexelPlace {
    Subresource subresource;
    Index3 texel;
    int channel = 0;
};

/// The first NaN or infinity after a texel: in the rest of its image, then in the dataset's other images, and
/// last in the start of its own.
std::optional<TexelPlace> nextNonFinite(DeviceContext& context, const ImageRequest& request,
                                        const Index3& after, const Task& task);

}  // namespace texelscope
