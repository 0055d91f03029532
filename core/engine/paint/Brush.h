#pragma once

#include "core/data/geometry/Affine.h"
#include "core/data/geometry/UnevenGrid.h"
#include "core/engine/paint/LabelRuns.h"

namespace texelscope {

// The tools that paint labels. Each gives the texels to paint, and changes nothing itself.

/// Keeps a tool to the texels at which another image has a value within a range.
struct ValueLimit {
    ImageRequest image;
    int channel = 0;
    UnevenGrid grid;
    /// The map from fractions of the labels to fractions of that image.
    Transform fromLabels;
    ValueRange range;
};

/// The labels that are painted on, and the label to paint.
struct PaintJob {
    ImageRequest labels;
    UnevenGrid grid;
    /// The map from the labels' even positions to the space in which a brush is round.
    Transform toWorld;
    std::int64_t label = 1;
    std::optional<ValueLimit> limit;
};

/// A move of the brush, in that space.
struct BrushMove {
    Real3 from;
    Real3 to;
    double radius = 0;
    /// The normal of the slice that a flat brush stays in. A brush without one is a ball.
    std::optional<Real3> normal;
};

/// The texels whose centres a brush passes over, and those that its own centre passes through. A flat brush
/// takes only texels that its slice cuts.
RunRows brushed(DeviceContext& context, const PaintJob& job, const BrushMove& move, const Task& task);

/// The texels that have the seed's label and are connected to it: within the plane across `axis`, or without
/// an axis, in the whole volume.
RunRows flooded(DeviceContext& context, const PaintJob& job, const Index3& seed, std::optional<int> axis,
                const Task& task);

}  // namespace texelscope
