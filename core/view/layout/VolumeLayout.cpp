#include "core/view/layout/VolumeLayout.h"

#include "core/view/layout/VolumeScene.h"

#include <QtMath>

namespace texelscope {
namespace {

/// The eye's distance, in the unit that opacities are given for.
constexpr double eyeDistance = 450;

/// The transform to the space of an eye that looks at `focus` along `forward`. `right` and `forward` are unit
/// vectors in the scene.
Transform eyeOf(const Item& item, const Real3& focus, const Real3& right, const Real3& forward) {
    const Transform scene = sceneOf(*item.dataset);
    const double scale =
        2 * volumeRadius / std::hypot(lengthOf(scene.axes.x), lengthOf(scene.axes.y), lengthOf(scene.axes.z));
    return Transform::scaling({scale, scale, scale}) *
           Transform{{right, forward.cross(right), forward}, scene(focus)}.inverted() * scene;
}

/// The direction in which the eye looks, in the scene.
Real3 forwardOf(const Orbit& orbit) {
    const double yaw = qDegreesToRadians(orbit.yaw);
    const double pitch = qDegreesToRadians(orbit.pitch);
    return {-std::sin(yaw) * std::cos(pitch), std::cos(yaw) * std::cos(pitch), -std::sin(pitch)};
}

}  // namespace

VolumeLayout::VolumeLayout(const Item& item, const QSize& viewport)
    : m_item(&item), m_viewport(viewport.expandedTo({1, 1})) {
    const Orbit& orbit = item.view.framing.orbit;
    const double yaw = qDegreesToRadians(orbit.yaw);
    m_toEye = eyeOf(item, orbit.focus, {std::cos(yaw), std::sin(yaw), 0}, forwardOf(orbit));
    m_pixelsPerUnit = orbit.zoom * std::min(m_viewport.width(), m_viewport.height()) / (2 * volumeRadius);
    m_convergence = orbit.isPerspective ? 1 / eyeDistance : 0;
}

QPointF VolumeLayout::pixelOf(const Real3& fraction) const {
    const Real3 seen = m_toEye(fraction);
    return QRectF({}, m_viewport).center() +
           (QPointF(seen.x, seen.y) * m_pixelsPerUnit / (1 + (seen.z * m_convergence)));
}

QMatrix4x4 VolumeLayout::eyeToPixels() const {
    const QVector2D middle(QRectF({}, m_viewport).center());
    const auto scale = static_cast<float>(m_pixelsPerUnit);
    const auto convergence = static_cast<float>(m_convergence);
    return {scale,
            0,
            middle.x() * convergence,
            middle.x(),
            0,
            scale,
            middle.y() * convergence,
            middle.y(),
            0,
            0,
            1 / volumeRadius,
            0,
            0,
            0,
            convergence,
            1};
}

bool VolumeLayout::faces(int axis, bool high, const Real3& fractionOnSide) const {
    const Real3 heading = (m_toEye(fractionOnSide) * m_convergence) + Real3{0, 0, 1};
    return m_toEye.inverted().step(heading)[axis] * (high ? 1 : -1) < 1e-9;
}

Orbit VolumeLayout::pannedBy(const QPointF& pixels) const {
    Orbit orbit = m_item->view.framing.orbit;
    orbit.focus = m_toEye.inverted()(Real3{pixels.x(), pixels.y(), 0} / -m_pixelsPerUnit);
    // The focus stays near the volume, so that the volume can neither be lost nor reach behind the eye.
    const Real3 middle{0.5, 0.5, 0.5};
    const Real3 offset = orbit.focus - middle;
    orbit.focus = middle + (offset / std::max(lengthOf(m_toEye.step(offset)) / volumeRadius, 1.0));
    return orbit;
}

Orbit VolumeLayout::zoomedBy(double factor, const QPointF& pixel) const {
    const double before = m_item->view.framing.orbit.zoom;
    const double after = std::clamp(before * factor, 0.2, 200.0);
    Orbit orbit = pannedBy((pixel - QRectF({}, m_viewport).center()) * ((before / after) - 1));
    orbit.zoom = after;
    return orbit;
}

Real3 VolumeLayout::positionAt(const Real3& inEye) const {
    return m_item->positionOf(m_toEye.inverted()(inEye));
}

VolumePicture VolumeLayout::picture() const {
    return picture(volumeLayersOf(*m_item));
}

VolumePicture VolumeLayout::picture(std::vector<VolumeLayer> layers) const {
    const Transform pixelToEye = Transform::scaling({1 / m_pixelsPerUnit, 1 / m_pixelsPerUnit, 1}) *
                                 Transform::shift({-m_viewport.width() / 2.0, -m_viewport.height() / 2.0, 0});
    return pictureOf(*m_item, *m_item->dataset, std::move(layers),
                     {m_viewport, pixelToEye, m_toEye, m_convergence});
}

VolumePicture pictureThrough(const Item& item, const Tile& tile, const Item& placed) {
    const QPointF corner = tile.covered().topLeft();
    const auto fractionAt = [&](double x, double y) {
        return item.fractionOf(tile.imagePointAt(corner + QPointF(x, y)).position);
    };
    const Cut pixels{fractionAt(0, 0), fractionAt(1, 0) - fractionAt(0, 0),
                     fractionAt(0, 1) - fractionAt(0, 0)};
    const Cut inScene = pixels.through(sceneOf(*item.dataset));
    const Transform toEye =
        eyeOf(item, pixels.point, normalised(inScene.across), normalised(inScene.normal()));
    const Cut seen = pixels.through(toEye);
    std::vector<VolumeLayer> layers = volumeLayersOf(placed);
    for (VolumeLayer& layer : layers)
        if (layer.grid == placed.grid) layer.grid = item.grid;
    return pictureOf(item, *placed.dataset, std::move(layers),
                     {tile.covered().size(), {{seen.across, seen.down, {0, 0, 1}}}, toEye});
}

void lookFrom(Item& item, int axis, int sign) {
    const Real3 eye = normalised(sceneOf(*item.dataset).axes[axis] * sign);
    Orbit& orbit = item.view.framing.orbit;
    orbit.pitch = qRadiansToDegrees(std::asin(std::clamp(eye.z, -1.0, 1.0)));
    orbit.yaw = std::abs(eye.z) > 0.9999 ? 0 : qRadiansToDegrees(std::atan2(eye.x, -eye.y));
}

void clipFacingTheEye(Item& item) {
    Rendering& rendering = item.view.rendering;
    const Real3 normal = forwardOf(item.view.framing.orbit);
    const Real3 reaches = sceneOf(*item.dataset).gradientBefore(normal);
    const double thickness = std::abs(reaches.x) + std::abs(reaches.y) + std::abs(reaches.z);
    const Real3 fromMiddle = item.fractionOf(item.pinned().position) - Real3{0.5, 0.5, 0.5};
    rendering.clipNormal = normal;
    rendering.clipDepth = std::clamp(0.5 + (reaches.dot(fromMiddle) / thickness), 0.0, 1.0);
}

}  // namespace texelscope
