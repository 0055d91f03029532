#pragma once

#include "core/engine/render/VolumePicture.h"
#include "core/scene/items/Space.h"
#include "core/scene/volumes/VolumeLayers.h"

namespace texelscope {

/// Where the rays of a picture go.
struct RayCamera {
    int width = 0;
    int height = 0;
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
