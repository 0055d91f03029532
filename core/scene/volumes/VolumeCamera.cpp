#include "core/scene/volumes/VolumeCamera.h"

#include "core/scene/volumes/VolumeScene.h"

#include <numbers>

namespace texelscope {
namespace {

constexpr double oneDegree = std::numbers::pi / 180;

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
    const double yaw = orbit.yaw * oneDegree;
    const double pitch = orbit.pitch * oneDegree;
    return {-std::sin(yaw) * std::cos(pitch), std::cos(yaw) * std::cos(pitch), -std::sin(pitch)};
}

}  // namespace

VolumeCamera::VolumeCamera(const Item& item, int width, int height)
    : m_item(&item), m_width(std::max(width, 1)), m_height(std::max(height, 1)) {
    const Orbit& orbit = item.view.framing.orbit;
    const double yaw = orbit.yaw * oneDegree;
    m_toEye = eyeOf(item, orbit.focus, {std::cos(yaw), std::sin(yaw), 0}, forwardOf(orbit));
    m_pixelsPerUnit = orbit.zoom * std::min(m_width, m_height) / (2 * volumeRadius);
    m_convergence = orbit.isPerspective ? 1 / eyeDistance : 0;
}

bool VolumeCamera::faces(int axis, bool high, const Real3& fractionOnSide) const {
    const Real3 heading = (m_toEye(fractionOnSide) * m_convergence) + Real3{0, 0, 1};
    return m_toEye.inverted().step(heading)[axis] * (high ? 1 : -1) < 1e-9;
}

Real3 VolumeCamera::positionAt(const Real3& inEye) const {
    return m_item->positionOf(m_toEye.inverted()(inEye));
}

VolumePicture VolumeCamera::picture() const {
    return picture(volumeLayersOf(*m_item));
}

VolumePicture VolumeCamera::picture(std::vector<VolumeLayer> layers) const {
    const Transform pixelToEye = Transform::scaling({1 / m_pixelsPerUnit, 1 / m_pixelsPerUnit, 1}) *
                                 Transform::shift({-m_width / 2.0, -m_height / 2.0, 0});
    return pictureOf(*m_item, *m_item->dataset, std::move(layers),
                     {m_width, m_height, pixelToEye, m_toEye, m_convergence});
}

VolumePicture pictureThrough(const Item& item, const SliceGrid& grid, const Item& placed) {
    const Cut pixels = grid.plane.through(Transform::scaling(grid.size.as<double>()).inverted());
    const Int3 size = grid.pixels.size().as<int>();
    const Cut inScene = pixels.through(sceneOf(*item.dataset));
    const Transform toEye =
        eyeOf(item, pixels.point, normalised(inScene.across), normalised(inScene.normal()));
    const Cut seen = pixels.through(toEye);
    std::vector<VolumeLayer> layers = volumeLayersOf(placed);
    for (VolumeLayer& layer : layers)
        if (layer.grid == placed.grid) layer.grid = item.grid;
    return pictureOf(item, *placed.dataset, std::move(layers),
                     {size.x, size.y, {{seen.across, seen.down, {0, 0, 1}}}, toEye});
}

void lookFrom(Item& item, int axis, int sign) {
    const Real3 eye = normalised(sceneOf(*item.dataset).axes[axis] * sign);
    Orbit& orbit = item.view.framing.orbit;
    orbit.pitch = std::asin(std::clamp(eye.z, -1.0, 1.0)) / oneDegree;
    orbit.yaw = std::abs(eye.z) > 0.9999 ? 0 : std::atan2(eye.x, -eye.y) / oneDegree;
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
