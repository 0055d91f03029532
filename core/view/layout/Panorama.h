#pragma once

#include <QRectF>

#include "core/data/geometry/Cube.h"
#include "core/view/scene/Item.h"

namespace texelscope {

/// The sight from the middle of a cube map: between device pixels and directions.
class Panorama {
public:
    Panorama(const PanoramaCamera& panoramaCamera, const QRectF& frame);

    /// The direction of the frame's middle, and its steps from one pixel to the next.
    const FaceAxes& axes() const { return m_axes; }
    const QPointF& middle() const { return m_middle; }
    Real3 directionAt(const QPointF& pixel) const;
    /// Nothing for what lies behind.
    std::optional<QPointF> pixelOf(const Real3& direction) const;
    /// The gaze after a drag.
    PanoramaCamera rotatedBy(const QPointF& pixels) const;

private:
    PanoramaCamera m_camera;
    QPointF m_middle;
    double m_step;
    FaceAxes m_axes;
};

/// Between the spots of a cube map and directions.
Real3 directionOf(const Item& item, const ImagePoint& imagePoint);
/// It is in the frame, layer and level on screen.
ImagePoint imagePointTowards(const Item& item, const Real3& direction);

PanoramaCamera panoramaCameraTowards(const Real3& direction, double fieldOfView);

}  // namespace texelscope
