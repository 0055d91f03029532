#include "ui/models/Tile.h"

#include <algorithm>
#include <cmath>

namespace texelscope {

QSizeF Tile::texelSize() const {
    return {image.width() / axes.extentOf(size).x(), image.height() / axes.extentOf(size).y()};
}

QRect Tile::covered() const {
    if (beyondEdges) return clip;
    // Each edge is rounded by itself, so that neighbours meet without a gap.
    const QRectF seen =
        shear().mapRect(QRectF(image.topLeft(), image.size().expandedTo({1, 1}))).intersected(clip);
    return {seen.topLeft().toPoint(), seen.bottomRight().toPoint() - QPoint(1, 1)};
}

Spot Tile::spotAt(const QPointF& pixel) const {
    const QPointF offset = shear().inverted().map(pixel) - image.topLeft();
    Spot spot{.subresource = subresource, .ofReference = ofReference};
    spot.position[axes.across] = offset.x() / texelSize().width();
    spot.position[axes.down] = offset.y() / texelSize().height();
    // Flipping an axis twice leaves it as it was.
    const QPointF unflipped = axes.fromCorner(spot.position, size);
    spot.position[axes.across] = unflipped.x();
    spot.position[axes.down] = unflipped.y();
    spot.position[axes.normal] = static_cast<double>(index) + 0.5;
    return spot;
}

QPointF Tile::pixelAt(const Real3& position) const {
    const QPointF texels = axes.fromCorner(position, size);
    return shear().map(image.topLeft() +
                       QPointF(texels.x() * texelSize().width(), texels.y() * texelSize().height()));
}

Region Tile::visibleTexels() const {
    const QRectF reach = shear().inverted().mapRect(QRectF(clip));
    const Real3 one = spotAt(shear().map(reach.topLeft())).position;
    const Real3 other = spotAt(shear().map(reach.bottomRight())).position;
    Region visible;
    for (int axis = 0; axis < 3; ++axis) {
        const auto within = [&](double edge) {
            return static_cast<std::int64_t>(
                std::clamp(std::floor(edge), 0.0, static_cast<double>(size[axis])));
        };
        visible.begin[axis] = within(std::min(one[axis], other[axis]));
        visible.end[axis] = within(std::max(one[axis], other[axis]) + 1);
    }
    return visible;
}

Slice Tile::sliceThrough(const Index3& levelSize) const {
    Real3 scale;
    for (int axis = 0; axis < 3; ++axis)
        scale[axis] = static_cast<double>(levelSize[axis]) / static_cast<double>(size[axis]);
    const QRect pixels = covered();
    Real3 corner = spotAt(pixels.topLeft()).position;
    for (int axis = 0; axis < 3; ++axis) corner[axis] *= scale[axis];
    Slice slice{.corner = {.base = corner.as<int>()}, .width = pixels.width(), .height = pixels.height()};
    slice.corner.offset = (corner - slice.corner.base.as<double>()).as<float>();
    slice.right[axes.across] = static_cast<float>(axes.acrossSign * scale[axes.across] / texelSize().width());
    slice.down[axes.down] = static_cast<float>(axes.downSign * scale[axes.down] / texelSize().height());
    slice.right[axes.down] = static_cast<float>(-skew * slice.down[axes.down]);
    return slice;
}

}  // namespace texelscope
