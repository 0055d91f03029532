#pragma once

#include "core/engine/render/VolumePicture.h"
#include "core/view/layout/Tile.h"
#include "core/view/layout/VolumeLayers.h"

#include <QMatrix4x4>

namespace texelscope {

/// Half a volume's diagonal in the eye's space, whose unit is the one that opacities are given for.
inline constexpr double volumeRadius = 100;

/// Converts between fractions of an item's volume and the device pixels of its 3D view. A layout refers to
/// its item, so it must not be kept.
class VolumeLayout {
public:
    VolumeLayout(const Item& item, const QSize& viewport);

    QPointF pixelOf(const Real3& fraction) const;
    /// The two stages of `pixelOf`: from fractions to eye space, and from eye space to pixels in the form
    /// that PathLook needs.
    const Transform& toEye() const { return m_toEye; }
    QMatrix4x4 eyeToPixels() const;
    /// Where an index axis points, as a unit vector: to the right, down and away.
    Real3 directionOf(int axis) const { return normalised(m_toEye.axes[axis]); }
    /// Whether the eye sees the outside of a box's side, which is at the high or the low end of an axis.
    bool faces(int axis, bool high, const Real3& fractionOnSide) const;

    /// The orbit after a drag, and after a zoom that holds one pixel still.
    Orbit pannedBy(const QPointF& pixels) const;
    Orbit zoomedBy(double factor, const QPointF& pixel) const;

    /// The item's position at a point in eye space.
    Real3 positionAt(const Real3& inEye) const;

    /// The picture of the item's layers, or of others in their place.
    VolumePicture picture() const;
    VolumePicture picture(std::vector<VolumeLayer> layers) const;

private:
    const Item* m_item;
    QSize m_viewport;
    Transform m_toEye;
    double m_pixelsPerUnit;
    double m_convergence;
};

/// The volume as seen straight through a slice, in the pixels that the slice covers. `item` may have lost its
/// geometry, so its layers are placed by `placed`, which has not.
VolumePicture pictureThrough(const Item& item, const Tile& tile, const Item& placed);

/// Puts the eye where an index axis points, or opposite.
void lookFrom(Item& item, int axis, int sign);

/// Puts the clipping plane through the crosshair, so that it takes away what is nearer to the eye.
void clipFacingTheEye(Item& item);

}  // namespace texelscope
