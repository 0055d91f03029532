#pragma once

#include "core/engine/render/VolumePicture.h"
#include "core/view/layout/VolumeLayers.h"
#include "core/view/scene/Space.h"

#include <QSize>

namespace texelscope {

/// Where the rays of a picture go.
struct RayCamera {
    QSize size;
    Transform pixelToEye;
    /// From fractions of the item's volume.
    Transform fractionToEye;
    double convergence = 0;
};

/// The picture of some layers, which are placed in the world relative to the dataset `frame`. The item gives
/// the mode, the crop box, the planes and the other settings of the 3D view.
VolumePicture pictureOf(const Item& item, const Dataset& frame, std::vector<VolumeLayer> layers,
                        const RayCamera& camera);

/// An item's clipping plane, in fractions. In the scene its normal points to the side that is kept.
std::optional<Cut> clippingPlaneOf(const Item& item);

}  // namespace texelscope
