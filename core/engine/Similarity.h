#pragma once

#include "core/data/Region.h"

namespace texelscope {

inline constexpr int similarityRadius = 3;

/// The same region of two images.
struct ValuePairs {
    Region region;
    std::int64_t channels = 1;
    std::vector<double> one;
    std::vector<double> other;
};

struct SimilaritySum {
    double sum = 0;
    std::int64_t windows = 0;
};

/// Sums SSIM, with scikit-image's defaults, over each channel's windows that are centred in `tile` and lie
/// inside an image of `size`. Axes of length 1 are left out, and so are windows with a value that is not
/// finite.
SimilaritySum similarityOver(const ValuePairs& values, const Region& tile, const Index3& size, double peak);

}  // namespace texelscope
