#pragma once

#include "core/view/layout/Tile.h"

#include <QPolygonF>

namespace texelscope {

/// A measurement as a slice shows it, in device pixels.
struct MeasurementOutline {
    MeasurementOutline(const Item& item, const Measurement& measurement, const Tile& tile);

    bool isNear(const QPointF& pixel, double reach) const;
    std::optional<int> handleNear(const QPointF& pixel, double reach) const;

    /// The shape's outline, which is empty if the measurement is not in the slice. A region's outline is
    /// closed.
    QPolygonF outline;
    /// Whether the measurement is a ruler or an angle that has only some of its points in the slice.
    bool leavesSlice = false;
    /// The points of a ruler or an angle. For a region in a slice that is not oblique, the corners of its
    /// box: bit 0 of the index is set at the high end across, and bit 1 at the high end down.
    QPolygonF handles;
};

/// The lines where the other two slices cross a tile, each with its slice's axis. The lines run from edge to
/// edge of the volume.
std::vector<std::pair<int, QLineF>> crosshairLines(const Item& item, const Tile& tile);

/// The points at which the crosshair's lines can be dragged to rotate them.
QPolygonF rotationHandles(const Item& item, const Tile& tile);

}  // namespace texelscope
