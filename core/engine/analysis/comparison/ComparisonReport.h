#pragma once

#include "core/engine/analysis/comparison/Comparison.h"
#include "core/io/text/Json.h"

// What the diff command and Python's diff make of a comparison.

namespace texelscope {

/// The limits with which a comparison is a gate.
struct ErrorLimits {
    bool any() const { return rmse || flip || share; }

    std::optional<double> rmse;
    std::optional<double> flip;
    std::optional<double> share;
};

/// The comparisons of all the datasets of two files, and the verdict on them.
struct ComparisonTally {
    /// Adds the comparison of a dataset, which must outlive this.
    void add(Comparison found, const Dataset& dataset);
    bool passes(bool byIndex) const;
    /// The measures, with those of the groups and of the main dataset's frames, which are numbered from
    /// `firstFrame`.
    Json report(const Dataset& main, std::int64_t firstFrame) const;

    ErrorLimits limits;
    bool hasSeveralDatasets = false;
    Comparison total;
    /// The dataset that has the largest error.
    const Dataset* worst = nullptr;
    /// What is beyond a limit, in words.
    std::vector<std::string> breaches;
};

/// FLIP's map, or without FLIP the absolute error of each channel that has a partner. Throws BadData if none
/// has.
SharedNode errorMapOf(const Comparison& found, const SharedNode& own, const SharedNode& other);

}  // namespace texelscope
