#pragma once

#include <array>

#include "core/scene/items/Item.h"

namespace texelscope {

/// How a slice is oriented on screen. An image with a patient's orientation is always shown the same way up,
/// whatever its storage order.
struct PaneAxes {
    PaneAxes(const Item& item, int normalAxis);

    /// The index axes of the three panes, the main one first.
    static std::array<int, 3> paneOrder(const Geometry& geometry);

    /// The axes of an item's three panes, in the order in which they are laid out.
    static std::array<int, 3> paneOrder(const Item& item);
    /// The axis of the one slice that stands for an item.
    static int mainAxisOf(const Item& item);

    bool operator==(const PaneAxes&) const = default;

    /// The index axes into the screen, to the right and down.
    int normal;
    int across = 0;
    int down = 1;
    /// +1 where the index grows to the right or downwards, and -1 where it shrinks.
    int acrossSign = 1;
    int downSign = 1;
    /// The world axis that is nearest to the normal.
    int worldNormal = 2;
    /// How far a row falls for each pixel to the right, if the two axes are not at right angles. Columns stay
    /// upright.
    double skew = 0;
};

/// A texel's height on screen over its width.
double aspectOf(const Item& item, const PaneAxes& axes);

/// The panes that the window has for an item by itself, row by row: axes, and perhaps `volumePane`.
std::vector<int> panesOf(const Item& item);

}  // namespace texelscope
