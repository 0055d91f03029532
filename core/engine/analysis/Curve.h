#pragma once

#include "core/engine/DeviceContext.h"

namespace texelscope {

/// The values of one channel along a row, reduced to what a plot can show.
struct Curve {
    /// The extremes of some neighbouring texels, which are NaN if none of those is finite.
    struct Stretch {
        double middle = 0;
        ValueRange values{std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()};
        bool hasNan = false;
    };

    std::vector<Stretch> stretches;
};

/// The curves of the first few channels between two indices of x, as far as the image goes, in at most so
/// many stretches.
std::vector<Curve> curvesOf(DeviceContext& context, const ImageRequest& image, std::int64_t begin,
                            std::int64_t end, std::int64_t mostStretches, const Task& task);

}  // namespace texelscope
