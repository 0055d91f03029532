#pragma once

#include "core/scene/volumes/VolumeCamera.h"
#include "core/view/layout/Tile.h"

#include <QMatrix4x4>

namespace texelscope {

/// Converts between fractions of an item's volume and the device pixels of its 3D view.
class VolumeLayout : public VolumeCamera {
public:
    VolumeLayout(const Item& item, const QSize& viewport)
        : VolumeCamera(item, viewport.width(), viewport.height()) {}

    QPointF pixelOf(const Real3& fraction) const;
    /// The stage of `pixelOf` that follows `toEye`, in the form that PathLook needs.
    QMatrix4x4 eyeToPixels() const;

    /// The orbit after a drag, and after a zoom that holds one pixel still.
    Orbit pannedBy(const QPointF& pixels) const;
    Orbit zoomedBy(double factor, const QPointF& pixel) const;

private:
    QPointF middle() const { return {width() / 2.0, height() / 2.0}; }
};

}  // namespace texelscope
