#pragma once

#include "core/engine/analysis/NonFinite.h"

namespace texelscope {

/// A texel that is far from what it should be.
struct ExtremeTexel {
    /// The texel, with the channel in which it is furthest.
    TexelPlace place;
    double value = 0;
    /// The reference's value, or the median of the texel and its neighbours.
    double expected = 0;
};

/// At most `count` texels that are furthest from a reference of the same shape, or without one, from the
/// median of the box of 3 around them. The furthest is first, and any NaN before that. A texel that lies
/// within 2 of a further one is left out.
std::vector<ExtremeTexel> extremeTexelsOf(DeviceContext& context, const ImageRequest& image,
                                          const SharedNode& reference, const std::vector<int>& channels,
                                          std::size_t count, const Task& task);

}  // namespace texelscope
