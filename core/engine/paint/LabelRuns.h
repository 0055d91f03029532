#pragma once

#include "core/engine/graph/ImageRequest.h"
#include "core/engine/paint/Painting.h"

namespace texelscope {

class DeviceContext;

// Label images as runs, and what is done with those.

/// Gives the label that a texel of some label is to get, or nothing to leave the texel out.
using Relabelling = std::function<std::optional<std::int64_t>(std::int64_t)>;

/// The label that a value stands for. It is rounded towards zero, and NaN counts as 0.
std::int64_t labelOfValue(const Number& value);

/// Reads a region of labels of one channel as runs.
RunRows runsOf(DeviceContext& context, const ImageRequest& labels, const Region& region,
               const Relabelling& relabel, const Task& task);

std::int64_t labelAt(DeviceContext& context, const ImageRequest& labels, const Index3& texel,
                     const Task& task);

/// The runs that reach a texel of a frame through the faces of their texels. Empty if no run has that texel.
RunRows connectedTo(const RunRows& rows, const Index3& size, std::int64_t frame, const Index3& seed);

/// The texel at which a run starts.
constexpr Index3 startOf(const LabelRun& run, const RunRow& row, const Index3& size) {
    return {run.begin, row.index % size.y, row.index / size.y % size.z};
}

/// The least box that holds all of some runs of one frame.
Region boundsOf(const RunRows& rows, const Index3& size);

/// The runs of those texels of a frame's region that `takes`, with one label.
RunRows runsWhere(const Index3& size, std::int64_t frame, const Region& region, std::int64_t label,
                  const std::function<bool(const Index3&)>& takes);

/// The parts of some runs whose texels `keeps` picks.
RunRows partsWhere(const RunRows& rows, const Index3& size, const std::function<bool(const Index3&)>& keeps);

}  // namespace texelscope
