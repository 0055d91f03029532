#pragma once

#include "core/display/GlPool.h"
#include "core/engine/analysis/Curve.h"
#include "core/engine/streaming/ProgressiveSlice.h"
#include "core/view/layout/PaneRequest.h"

namespace texelscope {

/// Each channel's values at a tile's visible texels in storage order. The list is empty if the tile is not
/// labelled.
using TileLabels = std::vector<std::vector<Number>>;

struct PaneFrame {
    PaneRequest request;
    /// One texture for each canvas.
    std::vector<std::shared_ptr<const GlResource>> textures;
    /// One texture for each layer.
    std::vector<std::shared_ptr<const GlResource>> layers;
    /// One set of labels for each tile.
    std::vector<TileLabels> labels;
    /// One curve for each channel, if the image is plotted.
    std::vector<Curve> curves;
    /// Four floats for each arrow.
    std::vector<float> arrows;
    /// Progressive slices, for the patches of images that do not fit in memory. Only the worker thread reads
    /// them.
    std::vector<std::shared_ptr<ProgressiveSlice>> progressiveSlices;
    /// The fraction of the progressive slices that is exact, and any smaller level that they are drawn from.
    double exactFraction = 1;
    std::optional<std::int64_t> smallerLevel;
};

/// A frame with what its annotations need, and no textures.
PaneFrame annotatedFrameOf(const PaneRequest& request, DeviceContext& context, const Task& task);

}  // namespace texelscope
