#pragma once

#include "core/view/scene/Item.h"

#include <map>

namespace texelscope {

/// What the user has made on an item, as opposed to how it is being looked at.
struct ItemWork {
    ItemWork() = default;
    explicit ItemWork(const ViewState& view);

    bool isEmpty() const { return *this == ItemWork(); }
    /// Such as "2 measurements, 1 filter".
    QString summary() const;

    bool operator==(const ItemWork&) const = default;

    /// Each step's text, and whether it is switched on.
    std::vector<std::pair<std::string, bool>> steps;
    /// The other items that the steps read.
    Bindings bindings;
    Measurements measurements;
    std::vector<int> overlayIds;
    int referenceId = 0;
    /// The transfer functions that were drawn by hand, by the quantity that they are for.
    std::map<Derivation, std::vector<TransferFunction::Point>> transferFunctions;
    /// The spacing, axes or tiles, if the user has corrected the file's.
    std::optional<OpenOptions> corrections;
};

}  // namespace texelscope
