#pragma once

#include "core/engine/render/VolumePicture.h"
#include "core/scene/slices/SliceGrid.h"
#include "core/scene/volumes/VolumeLayers.h"

namespace texelscope {

/// Half a volume's diagonal in the eye's space, whose unit is the one that opacities are given for.
inline constexpr double volumeRadius = 100;

/// The eye of an item's 3D view, for a picture of some pixels. A camera refers to its item, so it must not be
/// kept.
class VolumeCamera {
public:
    VolumeCamera(const Item& item, int width, int height);

    /// The transform from fractions of the volume to eye space.
    const Transform& toEye() const { return m_toEye; }
    /// Where an index axis points, as a unit vector: to the right, down and away.
    Real3 directionOf(int axis) const { return normalised(m_toEye.axes[axis]); }
    /// Whether the eye sees the outside of a box's side, which is at the high or the low end of an axis.
    bool faces(int axis, bool high, const Real3& fractionOnSide) const;

    /// The item's position at a point in eye space.
    Real3 positionAt(const Real3& inEye) const;

    /// The picture of the item's layers, or of others in their place.
    VolumePicture picture() const;
    VolumePicture picture(std::vector<VolumeLayer> layers) const;

protected:
    const Item& item() const { return *m_item; }
    int width() const { return m_width; }
    int height() const { return m_height; }
    double pixelsPerUnit() const { return m_pixelsPerUnit; }
    /// One over the eye's distance, or 0 without perspective.
    double convergence() const { return m_convergence; }

private:
    const Item* m_item;
    int m_width;
    int m_height;
    Transform m_toEye;
    double m_pixelsPerUnit;
    double m_convergence;
};

/// The volume as seen straight through a slice, in the pixels that the slice covers. `item` may have lost its
/// geometry, so its layers are placed by `placed`, which has not.
VolumePicture pictureThrough(const Item& item, const SliceGrid& grid, const Item& placed);

/// Puts the eye where an index axis points, or opposite.
void lookFrom(Item& item, int axis, int sign);

/// Puts the clipping plane through the crosshair, so that it takes away what is nearer to the eye.
void clipFacingTheEye(Item& item);

}  // namespace texelscope
