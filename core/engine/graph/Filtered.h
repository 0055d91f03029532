#pragma once

#include "core/engine/Engine.h"
#include "core/engine/graph/Graph.h"

namespace texelscope {

/// A dataset whose source computes a graph's result when it is read. It must not outlive the engine, nor be
/// read on the worker thread.
struct Filtered {
    Dataset dataset;
    /// Gives each step's compute time for the images that have been read so far.
    std::function<std::vector<double>()> milliseconds;
};

/// How much of each image will be read. With `Parts`, an image is not computed whole even if it would fit.
enum class Wanted : std::uint8_t { Everything, Parts };

/// Makes the dataset of a graph's result. Must not be called on the worker thread.
Filtered filtered(Engine& engine, const Graph& graph, const Task& task = {},
                  Wanted wanted = Wanted::Everything);

}  // namespace texelscope
