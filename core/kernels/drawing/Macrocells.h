#pragma once

#include "core/base/Vector3.h"

// The two grids by which rays skip space: coarse macrocells for any volume, and fine blocks for labels.

namespace texelscope {

/// A ray goes in strides of eight samples. Before each it looks up the extremes of the macrocell around the
/// stride's middle, which take in a margin that holds all that the stride reads.
inline constexpr float rayStep = 0.5F;
inline constexpr int strideSamples = 8;
inline constexpr int macrocellSide = 8;
inline constexpr int macrocellMargin = 3;

/// The least and the largest value that is not NaN. If all values are NaN, `low > high`.
struct Extremes {
    float low;
    float high;
};

/// The number of macrocells along each axis. No count is under two, so that the macrocells are stored as a
/// volume.
constexpr Index3 macrocellCountsFor(const Index3& size) {
    Index3 counts;
    for (int axis = 0; axis < 3; ++axis)
        counts[axis] = (size[axis] / macrocellSide) + (size[axis] < macrocellSide ? 2 : 1);
    return counts;
}

/// The number of edge blocks along each axis. Block i reaches from the centre of texel 2i - 1 to that of
/// texel 2i + 1.
constexpr Index3 edgeBlockCountsFor(const Index3& size) {
    return (size / 2) + Index3{2, 2, 2};
}

}  // namespace texelscope
