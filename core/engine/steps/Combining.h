#pragma once

#include "core/data/geometry/Alignment.h"
#include "core/engine/graph/Filter.h"

namespace texelscope {

// How the inputs of a step are paired by position.

SharedNode inAxisOrder(const SharedNode& image, const AxisOrder& order);

/// Gives a description the frames, layers and faces of another, where it has only one. Throws Error if both
/// have several, and not as many.
void takeSeries(Dataset& description, const Dataset& other, const std::string& name);

struct PairedImages {
    /// The input whose grid the result has: the largest. Of equally large inputs, one that states its
    /// geometry comes first, and then the step's own.
    SharedNode primary;
    /// The primary's description, with every axis, frame, layer and face that any input has.
    Dataset description;
    /// The inputs by their names, each with its axes in the primary's order.
    NamedNodes images;
};

/// Pairs a step's inputs by position. Throws Error for an image on another grid, or with another number of
/// frames, layers or faces.
PairedImages pairByPosition(const std::vector<std::pair<std::string, SharedNode>>& images);

/// An image on the grid of another, with its axes in that order and those of length 1 repeated. Throws Error
/// that calls the two by their names if it lies on another grid, or is larger.
SharedNode fittedTo(const std::pair<std::string, SharedNode>& grid,
                    const std::pair<std::string, SharedNode>& image);

/// The channel of `image` that goes with each channel of `leader`: its only one, that of the same name, or
/// that in the same place. Throws Error if their numbers differ.
std::vector<int> channelsLike(const Dataset& image, const Dataset& leader, std::string_view name);

}  // namespace texelscope
