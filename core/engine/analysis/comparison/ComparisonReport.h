#pragma once

#include "core/engine/analysis/comparison/Comparison.h"
#include "core/io/text/Json.h"

// What the diff command and Python's diff make of a comparison.

namespace texelscope {

/// The limits with which a comparison is a gate.
struct ErrorLimits {
    bool any() const { return rmse || flip || share; }
    /// What is beyond a limit in a comparison, in words, for each frame in which something is.
    std::vector<std::string> breachesIn(const Comparison& found, const Dataset& dataset) const;

    std::optional<double> rmse;
    std::optional<double> flip;
    std::optional<double> share;
};

/// The measures of a comparison, with those of its groups and its frames, which are numbered from
/// `firstFrame`.
Json reportOf(const Comparison& found, const Dataset& dataset, std::int64_t firstFrame);

/// FLIP's map, or without FLIP the absolute error of each channel that has a partner. Throws BadData if none
/// has.
SharedNode errorMapOf(const Comparison& found, const SharedNode& own, const SharedNode& other);

}  // namespace texelscope
