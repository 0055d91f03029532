#include "core/view/layout/VolumeLayout.h"

namespace texelscope {

QPointF VolumeLayout::pixelOf(const Real3& fraction) const {
    const Real3 seen = toEye()(fraction);
    return middle() + (QPointF(seen.x, seen.y) * pixelsPerUnit() / (1 + (seen.z * convergence())));
}

QMatrix4x4 VolumeLayout::eyeToPixels() const {
    const QVector2D centre(middle());
    const auto scale = static_cast<float>(pixelsPerUnit());
    const auto slant = static_cast<float>(convergence());
    return {scale,
            0,
            centre.x() * slant,
            centre.x(),
            0,
            scale,
            centre.y() * slant,
            centre.y(),
            0,
            0,
            1 / volumeRadius,
            0,
            0,
            0,
            slant,
            1};
}

Orbit VolumeLayout::pannedBy(const QPointF& pixels) const {
    Orbit orbit = item().view.framing.orbit;
    orbit.focus = toEye().inverted()(Real3{pixels.x(), pixels.y(), 0} / -pixelsPerUnit());
    // The focus stays near the volume, so that the volume can neither be lost nor reach behind the eye.
    const Real3 centre{0.5, 0.5, 0.5};
    const Real3 offset = orbit.focus - centre;
    orbit.focus = centre + (offset / std::max(lengthOf(toEye().step(offset)) / volumeRadius, 1.0));
    return orbit;
}

Orbit VolumeLayout::zoomedBy(double factor, const QPointF& pixel) const {
    const double before = item().view.framing.orbit.zoom;
    const double after = std::clamp(before * factor, 0.2, 200.0);
    Orbit orbit = pannedBy((pixel - middle()) * ((before / after) - 1));
    orbit.zoom = after;
    return orbit;
}

}  // namespace texelscope
