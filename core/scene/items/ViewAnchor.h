#pragma once

#include "core/scene/items/Item.h"

namespace texelscope {

/// Where an item's image and crosshair lie in the world. A view counts in the image's texels and fractions,
/// so its view anchor is what lets it move to another grid.
struct ViewAnchor {
    /// The map from fractions to world coordinates.
    Transform toWorld;
    /// The size of level 0.
    Index3 size{1, 1, 1};
    /// The world's unit. Nothing if the file states no spacing, so that the world counts its texels.
    std::optional<std::string> unit;
    /// The centre of the crosshair's texel, in world coordinates.
    Real3 crosshair;
};

ViewAnchor anchorOf(const Item& item);

/// Makes an item look where a framing with another view anchor does. `map` takes that view anchor's fractions
/// to the item's.
void carryFraming(Item& item, const Framing& earlier, const ViewAnchor& anchor, const Transform& map);

/// Puts an item's framing and crop box where an earlier view of the same world had them.
void carryView(Item& item, const ViewState& earlier, const ViewAnchor& anchor);

/// Gives an item that has been read again the framing and the crop box of its earlier view. Those and its
/// measurements stay where they were in the world, unless the texels have only been given another size or
/// place by hand, which `isCalibrated` says. Returns the map from earlier world coordinates to the item's.
Transform resumeView(Item& item, const ViewState& earlier, const ViewAnchor& anchor, bool isCalibrated);

/// Does that for an item that takes an earlier one's place in the document.
Transform resumeView(Item& item, const Item& earlier);

}  // namespace texelscope
