#pragma once

#include "core/view/layout/Tile.h"

namespace texelscope {

// What tells the size and the orientation of a slice.

struct ScaleBar {
    double pixels = 0;
    /// The length, as in "20 µm".
    QString text;
};

/// The longest bar of a round length that takes at most `room` pixels. Nothing if that is under one texel of
/// an image without a spacing.
std::optional<ScaleBar> scaleBarOf(const Item& item, const Tile& tile, double room);

/// The scale bar of a 3D view without perspective. `unitsPerPixel` is in the unit of the item's spacing.
std::optional<ScaleBar> scaleBarOf(const Item& item, int axis, double unitsPerPixel, double room);

/// The letters of a patient's sides, each with its side of a tile. Empty for an item without that
/// orientation.
std::vector<std::pair<QString, Qt::Alignment>> orientationLettersOf(const Item& item, const Tile& tile);

}  // namespace texelscope
