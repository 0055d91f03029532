#pragma once

#include "core/engine/Engine.h"

namespace texelscope {

/// A dataset whose source runs filter steps when it is read. It must not outlive the engine, nor be
/// read on the worker thread.
struct Filtered {
    Dataset dataset;
    /// For each step, the compute time of the images read so far. Final once reading has ended.
    std::shared_ptr<const std::vector<double>> milliseconds;
};

/// For parts, an image is not computed whole even if it would fit.
enum class Wanted : std::uint8_t { Everything, Parts };

/// It must not be called on the worker thread either.
Filtered filtered(Engine& engine, const std::shared_ptr<const Dataset>& dataset, const Steps& steps,
                  const Task& task = {}, Wanted wanted = Wanted::Everything);

}  // namespace texelscope
