#include "core/view/layout/Panorama.h"

#include <QtMath>
#include <algorithm>

namespace texelscope {

Panorama::Panorama(const PanoramaCamera& panoramaCamera, const QRectF& frame)
    : m_camera(panoramaCamera), m_middle(frame.center()),
      m_step(2 * std::tan(qDegreesToRadians(panoramaCamera.fieldOfView) / 2) /
             std::max(std::min(frame.width(), frame.height()), 1.0)) {
    const double yaw = qDegreesToRadians(panoramaCamera.yaw);
    const double pitch = qDegreesToRadians(panoramaCamera.pitch);
    const Real3 ahead{std::sin(yaw), 0, std::cos(yaw)};
    const Real3 up{0, 1, 0};
    m_axes = {(ahead * std::cos(pitch)) + (up * std::sin(pitch)), Real3{ahead.z, 0, -ahead.x} * m_step,
              ((ahead * std::sin(pitch)) - (up * std::cos(pitch))) * m_step};
}

Real3 Panorama::directionAt(const QPointF& pixel) const {
    return m_axes.out + (m_axes.right * (pixel - m_middle).x()) + (m_axes.down * (pixel - m_middle).y());
}

std::optional<QPointF> Panorama::pixelOf(const Real3& direction) const {
    const double depth = direction.dot(m_axes.out);
    if (depth <= 1e-6) return std::nullopt;
    return m_middle +
           (QPointF(direction.dot(m_axes.right), direction.dot(m_axes.down)) / (depth * m_step * m_step));
}

PanoramaCamera Panorama::rotatedBy(const QPointF& pixels) const {
    const QPointF degrees = pixels * qRadiansToDegrees(m_step);
    return {m_camera.yaw - degrees.x(), m_camera.pitch + degrees.y(), m_camera.fieldOfView};
}

Real3 stripPointOf(const CubePoint& point) {
    const bool isUpsideDown = point.face / 2 == 1;
    const int place = point.face < 2 ? 1 - point.face : point.face;
    return {isUpsideDown ? 1 - point.s : point.s, (place + (isUpsideDown ? 1 - point.t : point.t)) / 6, 0.5};
}

Real3 latitudeLongitudeOf(const Real3& direction) {
    const PanoramaCamera angles = panoramaCameraTowards(direction, 0);
    return {0.5 + (angles.yaw / 360), 0.5 - (angles.pitch / 180), 0.5};
}

Real3 directionOf(const Item& item, const ImagePoint& imagePoint) {
    const Real3 fraction = imagePoint.position / item.sizeAt(imagePoint.subresource.level).as<double>();
    if (item.environmentMap() == EnvironmentMap::LatitudeLongitude)
        return Panorama({360 * (fraction.x - 0.5), 180 * (0.5 - fraction.y)}, {}).axes().out;
    if (item.environmentMap() == EnvironmentMap::None)
        return directionOf({static_cast<int>(imagePoint.subresource.face), fraction.x, fraction.y});
    // The strip's changes undo themselves.
    const int place = std::clamp(static_cast<int>(6 * fraction.y), 0, 5);
    const int face = place < 2 ? 1 - place : place;
    const Real3 point = stripPointOf({face, fraction.x, (6 * fraction.y) - place});
    return directionOf({face, point.x, (6 * point.y) - place});
}

ImagePoint imagePointTowards(const Item& item, const Real3& direction) {
    const CubePoint point = cubePointOf(direction);
    ImagePoint imagePoint{item.view.subresource, {point.s, point.t, 0.5}};
    switch (item.environmentMap()) {
    case EnvironmentMap::None: imagePoint.subresource.face = point.face; break;
    case EnvironmentMap::LatitudeLongitude: imagePoint.position = latitudeLongitudeOf(direction); break;
    case EnvironmentMap::CubeStrip: imagePoint.position = stripPointOf(point);
    }
    const Real3 size = item.size().as<double>();
    for (int axis = 0; axis < 2; ++axis)
        imagePoint.position[axis] =
            std::min(imagePoint.position[axis] * size[axis], std::nextafter(size[axis], 0));
    return imagePoint;
}

PanoramaCamera panoramaCameraTowards(const Real3& direction, double fieldOfView) {
    return {qRadiansToDegrees(std::atan2(direction.x, direction.z)),
            qRadiansToDegrees(std::atan2(direction.y, std::hypot(direction.x, direction.z))), fieldOfView};
}

}  // namespace texelscope
