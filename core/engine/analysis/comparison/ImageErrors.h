#pragma once

#include "core/engine/DeviceContext.h"
#include "core/engine/analysis/comparison/ChannelPairs.h"

namespace texelscope {

/// The sums of one group of channels, in one image or in many.
struct GroupSums {
    ErrorSums errors;
    /// The image that has the largest error.
    Subresource largestIn;
    SimilaritySum similarity;
};

/// The sums of each group, and the texels that differ in any of them.
struct ImageErrors {
    /// Adds the sums of a later image.
    void add(const ImageErrors& later);

    std::vector<GroupSums> groups;
    std::int64_t differing = 0;
};

/// Measures an image against a reference of its size on the back end, in bricks if they are beyond the
/// budget. Each group has a peak.
ImageErrors errorsBetween(DeviceContext& context, const ImageRequest& own, const ImageRequest& reference,
                          std::span<const PairedGroup> groups, std::span<const double> peaks,
                          double tolerance, const Task& task);

}  // namespace texelscope
