#pragma once

#include "core/engine/analysis/ChannelPairs.h"

namespace texelscope {

inline constexpr int similarityRadius = 3;

/// A region of an image, as doubles.
struct RegionValues {
    std::int64_t indexOf(const Index3& texel, int channel) const {
        return (region.offsetOf(texel) * channels) + channel;
    }

    Region region;
    std::int64_t channels = 1;
    std::vector<double> values;
};

struct SimilaritySum {
    double sum = 0;
    std::int64_t windows = 0;
};

/// Sums SSIM, with scikit-image's defaults, over the windows of a pair of channels that are centred in `tile`
/// and lie inside an image of `size`. Axes of length 1 are left out, and so are windows with a value that is
/// not finite.
SimilaritySum similarityOver(const RegionValues& one, const RegionValues& reference,
                             const ChannelPair& channels, const Region& tile, const Index3& size,
                             double peak);

}  // namespace texelscope
