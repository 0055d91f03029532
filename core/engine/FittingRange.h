#pragma once

#include "core/engine/Pipeline.h"

namespace texelscope {

struct FittingRange {
    /// Never empty.
    ValueRange range;
    /// The values are a field on both sides of zero, and the range is centred on it.
    bool diverges = false;
};

/// The values between which a colour picture goes from black to white.
ValueRange colourRange(ScalarType type);

/// From the least finite value of the channels to the greatest.
FittingRange fullRange(Pipeline& pipeline, const ImageRequest& request, std::span<const int> channels,
                       const Task& task);

/// From the 0.5th to the 99.5th percentile of a fixed sample of the channels. While a large volume is unread,
/// that is a sample of its middle plane.
FittingRange robustRange(Pipeline& pipeline, const ImageRequest& request, std::span<const int> channels,
                         const Task& task);

/// For the first sight of an image: the file's own window, a colour picture's full range, or else the robust
/// one.
FittingRange firstRange(Pipeline& pipeline, const ImageRequest& request, std::span<const int> channels,
                        const Task& task);

}  // namespace texelscope
