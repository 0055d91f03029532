#pragma once

#include <QRectF>

#include "core/data/geometry/Cube.h"
#include "core/scene/items/Item.h"

namespace texelscope {

/// The view from the centre of a cube map or an environment map. Converts between device pixels and
/// directions.
class Panorama {
public:
    Panorama(const PanoramaCamera& panoramaCamera, const QRectF& frame);

    /// The direction of the frame's middle, and its steps from one pixel to the next.
    const FaceAxes& axes() const { return m_axes; }
    Real3 directionAt(const QPointF& pixel) const;
    /// The pixel that shows a direction, or nothing if the direction is behind the camera.
    std::optional<QPointF> pixelOf(const Real3& direction) const;
    /// The panorama camera after a drag.
    PanoramaCamera rotatedBy(const QPointF& pixels) const;

private:
    PanoramaCamera m_camera;
    QPointF m_middle;
    double m_step;
    FaceAxes m_axes;
};

/// Where a point of a cube lies in OpenEXR's strip of faces, in fractions of the strip. Seen from inside,
/// OpenEXR's x runs the other way than a GPU's, so its first two faces change places and the next two are
/// upside down.
Real3 stripPointOf(const CubePoint& point);
/// Where a direction lies in a map of latitude and longitude, in fractions. +Z is in its middle.
Real3 latitudeLongitudeOf(const Real3& direction);

/// The direction of an image point on a cube map or an environment map.
Real3 directionOf(const Item& item, const ImagePoint& imagePoint);
/// The image point that lies in a direction, in the frame, layer and level that are on screen.
ImagePoint imagePointTowards(const Item& item, const Real3& direction);

PanoramaCamera panoramaCameraTowards(const Real3& direction, double fieldOfView);

}  // namespace texelscope
