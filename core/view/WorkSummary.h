#pragma once

#include "core/scene/items/Item.h"

#include <map>

namespace texelscope {

/// All that closing an item would lose: its work, and the parts of its view that take effort to make.
struct WorkSummary {
    WorkSummary() = default;
    WorkSummary(const Work& work, const ViewState& view);

    bool isEmpty() const { return *this == WorkSummary(); }
    /// Such as "2 measurements, 1 filter".
    QString summary() const;

    bool operator==(const WorkSummary&) const = default;

    /// Each step's text, and whether it is switched on.
    std::vector<std::pair<std::string, bool>> steps;
    /// The other items that the steps read.
    Bindings bindings;
    Measurements measurements;
    Painting painting;
    std::vector<int> layerIds;
    int referenceId = 0;
    /// The transfer functions that were drawn by hand, by the quantity that they are for.
    std::map<Derivation, std::vector<TransferFunction::Point>> transferFunctions;
    /// The spacing, axes or tiles, if the user has corrected the file's.
    std::optional<OpenOptions> corrections;
};

}  // namespace texelscope
