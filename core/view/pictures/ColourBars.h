#pragma once

#include "core/view/pictures/PanePainter.h"

namespace texelscope {

/// The scale of one quantity in a pane.
struct ColourBar {
    bool operator==(const ColourBar&) const = default;

    ToneMapping tone;
    /// What tells it from the pane's other bars.
    std::string name;
    /// The quantity and its unit, as a figure labels it.
    QString label;
};

/// The bars of an item's slices or of its 3D view: that of its own image, if that has any, and those of its
/// layers.
std::vector<ColourBar> colourBarsOf(const Item& item, bool inVolume);

/// Paints bars in a pane's corner, one above the other, as far as there is room.
void paintColourBars(PanePainter& painter, const std::vector<ColourBar>& bars);

/// A dataset's long name if its file gives one, and else its name.
QString longNameOf(const Dataset& dataset);

/// Paints a bar into each cell of a sheet of channels that have ranges of their own, where there is room.
void paintColourBarsOfCells(PanePainter& painter, const Item& item, const std::vector<Tile>& cells);

}  // namespace texelscope
