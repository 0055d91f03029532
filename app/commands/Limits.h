#pragma once

#include "app/Command.h"
#include "core/engine/analysis/Comparison.h"

namespace texelscope {

/// The limits with which the diff command is a gate.
struct Limits {
    Options options();
    bool any() const { return rmse || flip || share; }
    /// What is beyond a limit in a comparison, in words, for each frame in which something is.
    std::vector<std::string> breachesIn(const Comparison& found, const Dataset& dataset) const;

    std::optional<double> rmse;
    std::optional<double> flip;
    std::optional<double> share;
};

double parseAtLeastZero(const std::string& text);

/// A frame's own number or time if it has one, and else its index.
std::string frameNameOf(const Dataset& dataset, std::size_t frame);

}  // namespace texelscope
