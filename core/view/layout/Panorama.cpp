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

Real3 directionOf(const Item& item, const ImagePoint& imagePoint) {
    const auto side = static_cast<double>(item.sizeAt(imagePoint.subresource.level).x);
    return directionOf({static_cast<int>(imagePoint.subresource.face), imagePoint.position.x / side,
                        imagePoint.position.y / side});
}

ImagePoint imagePointTowards(const Item& item, const Real3& direction) {
    const CubePoint point = cubePointOf(direction);
    const auto side = static_cast<double>(item.size().x);
    const double last = std::nextafter(side, 0);
    ImagePoint imagePoint{item.view.subresource,
                          {std::min(point.s * side, last), std::min(point.t * side, last), 0.5}};
    imagePoint.subresource.face = point.face;
    return imagePoint;
}

PanoramaCamera panoramaCameraTowards(const Real3& direction, double fieldOfView) {
    return {qRadiansToDegrees(std::atan2(direction.x, direction.z)),
            qRadiansToDegrees(std::atan2(direction.y, std::hypot(direction.x, direction.z))), fieldOfView};
}

}  // namespace texelscope
