#include "ui/models/PaneMapping.h"

namespace texelscope {
namespace {

/// For each world axis, the index axis that runs most nearly along it. No axis is taken twice, even at 45°.
std::array<int, 3> axesAlongWorld(const Geometry& geometry) {
    const auto alignment = [&](const std::array<int, 3>& axes) {
        return std::abs(geometry.direction[axes[0]].x) + std::abs(geometry.direction[axes[1]].y) +
               std::abs(geometry.direction[axes[2]].z);
    };
    std::array<int, 3> axes{0, 1, 2};
    std::array<int, 3> best = axes;
    while (std::ranges::next_permutation(axes).found)
        if (alignment(axes) > alignment(best)) best = axes;
    return best;
}

}  // namespace

PaneAxes::PaneAxes(const Geometry& geometry, int normalAxis) : normal(normalAxis) {
    const std::array<int, 3> along = axesAlongWorld(geometry);
    worldNormal = static_cast<int>(std::ranges::find(along, normalAxis) - along.begin());
    const int worldAcross = worldNormal == 0 ? 1 : 0;
    const int worldDown = worldNormal == 2 ? 1 : 2;
    across = along.at(worldAcross);
    down = along.at(worldDown);
    const bool headUp = geometry.oriented && worldDown == 2;
    acrossSign = geometry.direction[across][worldAcross] < 0 ? -1 : 1;
    downSign = (geometry.direction[down][worldDown] < 0) != headUp ? -1 : 1;
}

std::array<int, 3> PaneAxes::paneOrder(const Geometry& geometry) {
    const std::array<int, 3> along = axesAlongWorld(geometry);
    return {along[2], along[1], along[0]};
}

Framing centredOn(const Item& item, const Index3& texel) {
    Framing framing = item.view.framing;
    framing.crosshair = texel;
    const Real3 fromMiddle = texel.as<double>() + Real3{0.5, 0.5, 0.5} - item.size().as<double>() * 0.5;
    for (int normal = 0; normal < 3; ++normal) {
        const PaneAxes axes(item.dataset->geometry, normal);
        if (framing.cameras[normal].zoom)
            framing.cameras[normal].pan = {fromMiddle[axes.across] * axes.acrossSign,
                                           fromMiddle[axes.down] * axes.downSign};
    }
    return framing;
}

PaneMapping::PaneMapping(const Item& item, int normalAxis, const QSize& viewport, const QSizeF& margin)
    : m_axes(item.dataset->geometry, normalAxis), m_size(item.size()),
      m_index(item.view.framing.crosshair[normalAxis]), m_camera(item.view.framing.cameras[normalAxis]),
      m_viewport(viewport.expandedTo({1, 1})) {
    const Real3& spacing = item.dataset->geometry.spacing;
    QSizeF texel(1, spacing[m_axes.down] / spacing[m_axes.across]);
    // A single row would be a hairline.
    if (dimensionsOf(m_size) == 1 && m_axes.across == 0) texel.setHeight(std::max(extent().x() / 8, 1.0));

    const QSizeF room = (QSizeF(m_viewport) - (2 * margin)).expandedTo(QSizeF(m_viewport) / 2);
    m_fittingZoom = std::min(room.width() / extent().x(), room.height() / (extent().y() * texel.height()));
    m_texelSize = texel * m_camera.zoom.value_or(m_fittingZoom);
    const QPointF fromCorner = (extent() / 2) + m_camera.pan;
    m_corner = {std::round(middle().x() - (fromCorner.x() * m_texelSize.width())),
                std::round(middle().y() - (fromCorner.y() * m_texelSize.height()))};
}

QRect PaneMapping::covered() const {
    const QSizeF size(std::max(extent().x() * m_texelSize.width(), 1.0),
                      std::max(extent().y() * m_texelSize.height(), 1.0));
    return QRectF(m_corner, size).intersected(QRectF({}, m_viewport)).toRect();
}

Real3 PaneMapping::positionAt(const QPointF& pixel) const {
    const QPointF texels = texelsOf(pixel - m_corner);
    Real3 position;
    position[m_axes.across] = m_axes.acrossSign > 0 ? texels.x() : extent().x() - texels.x();
    position[m_axes.down] = m_axes.downSign > 0 ? texels.y() : extent().y() - texels.y();
    position[m_axes.normal] = static_cast<double>(m_index) + 0.5;
    return position;
}

QPointF PaneMapping::pixelAt(const Real3& position) const {
    const double across =
        m_axes.acrossSign > 0 ? position[m_axes.across] : extent().x() - position[m_axes.across];
    const double down = m_axes.downSign > 0 ? position[m_axes.down] : extent().y() - position[m_axes.down];
    return m_corner + QPointF(across * m_texelSize.width(), down * m_texelSize.height());
}

Index3 PaneMapping::texelAt(const QPointF& pixel) const {
    Real3 position = positionAt(pixel);
    for (int axis = 0; axis < 3; ++axis)
        position[axis] = std::clamp(std::floor(position[axis]), -1.0, static_cast<double>(m_size[axis]));
    return position.as<std::int64_t>();
}

Region PaneMapping::visibleTexels() const {
    const Index3 one = texelAt({});
    const Index3 other = texelAt(QRectF({}, m_viewport).bottomRight());
    Region visible;
    for (int axis = 0; axis < 3; ++axis) {
        visible.begin[axis] = std::min(one[axis], other[axis]);
        visible.end[axis] = std::max(one[axis], other[axis]) + 1;
    }
    return visible.intersected(Region::whole(m_size));
}

Slice PaneMapping::slice() const {
    const QRect pixels = covered();
    const Real3 corner = positionAt(pixels.topLeft());
    Slice slice{.corner = {.base = corner.as<int>()}, .width = pixels.width(), .height = pixels.height()};
    slice.corner.offset = (corner - slice.corner.base.as<double>()).as<float>();
    slice.right[m_axes.across] = static_cast<float>(m_axes.acrossSign / m_texelSize.width());
    slice.down[m_axes.down] = static_cast<float>(m_axes.downSign / m_texelSize.height());
    return slice;
}

Camera PaneMapping::pannedBy(const QPointF& pixels) const {
    return confined({m_camera.pan - texelsOf(pixels), m_camera.zoom});
}

Camera PaneMapping::zoomedBy(double factor, const QPointF& pixel) const {
    constexpr double largestTexel = 1024;
    const double finest = std::min(m_texelSize.width(), m_texelSize.height());
    const double smallest = std::min(m_fittingZoom / (16 * m_texelSize.width()), 1 / finest);
    factor = std::clamp(factor, std::min(smallest, 1.0), std::max(largestTexel / finest, 1.0));
    return confined(
        {m_camera.pan + (texelsOf(pixel - middle()) * (1 - (1 / factor))), m_texelSize.width() * factor});
}

/// The middle of the pane stays on the image, so the image cannot be lost.
Camera PaneMapping::confined(Camera camera) const {
    const QPointF reach = extent() / 2;
    camera.pan = {std::clamp(camera.pan.x(), -reach.x(), reach.x()),
                  std::clamp(camera.pan.y(), -reach.y(), reach.y())};
    return camera;
}

}  // namespace texelscope
