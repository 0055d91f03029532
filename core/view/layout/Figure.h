#pragma once

#include "core/view/layout/Tile.h"

#include <QPolygonF>

namespace texelscope {

/// A measurement as a slice shows it, in device pixels.
struct Figure {
    Figure(const Item& item, const Measurement& measurement, const Tile& tile);

    bool isNear(const QPointF& pixel, double reach) const;
    std::optional<int> handleNear(const QPointF& pixel, double reach) const;

    /// Empty if it is not in the slice. That of a region ends where it began.
    QPolygonF outline;
    /// It is a ruler or an angle of which only some points are in the slice.
    bool leavesSlice = false;
    /// The points of a ruler or an angle. For a region in a slice that is not oblique, the corners of its
    /// box: bit 0 of the index is set at the high end across, and bit 1 at the high end down.
    QPolygonF handles;
};

/// The lines in which the other two slices meet one, by their axes, from edge to edge of the volume.
std::vector<std::pair<int, QLineF>> crosshairLines(const Item& item, const Tile& tile);

/// Where those can be taken to turn them.
QPolygonF rotationHandles(const Item& item, const Tile& tile);

}  // namespace texelscope
