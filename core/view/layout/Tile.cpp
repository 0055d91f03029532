#include "core/view/layout/Tile.h"

#include <algorithm>
#include <cmath>

namespace texelscope {

QPointF fromCorner(const PaneAxes& axes, const Real3& position, const Index3& size) {
    const QPointF extent = extentOf(axes, size);
    return {axes.acrossSign > 0 ? position[axes.across] : extent.x() - position[axes.across],
            axes.downSign > 0 ? position[axes.down] : extent.y() - position[axes.down]};
}

QSizeF Tile::texelSize() const {
    return {image.width() / extentOf(axes, size).x(), image.height() / extentOf(axes, size).y()};
}

QSizeF Tile::smallestTexel() const {
    return {texelSize().width() / grid.crowding()[axes.across],
            texelSize().height() / grid.crowding()[axes.down]};
}

QRect Tile::covered() const {
    if (beyondEdges || rotation) return clip;
    // Each edge is rounded by itself, so that neighbours meet without a gap.
    const QRectF seen =
        shear().mapRect(QRectF(image.topLeft(), image.size().expandedTo({1, 1}))).intersected(clip);
    return {seen.topLeft().toPoint(), seen.bottomRight().toPoint() - QPoint(1, 1)};
}

Real3 Tile::evenAt(const QPointF& pixel) const {
    const QPointF offset = shear().inverted().map(pixel) - image.topLeft();
    Real3 even;
    even[axes.across] = offset.x() / texelSize().width();
    even[axes.down] = offset.y() / texelSize().height();
    // Flipping an axis twice leaves it as it was.
    const QPointF unflipped = fromCorner(axes, even, size);
    even[axes.across] = unflipped.x();
    even[axes.down] = unflipped.y();
    even[axes.normal] = depth;
    return rotation ? (*rotation)(even) : even;
}

ImagePoint Tile::imagePointAt(const QPointF& pixel) const {
    ImagePoint imagePoint{subresource, grid.stored(evenAt(pixel), size), ofReference, channel};
    if (!rotation) imagePoint.position[axes.normal] = static_cast<double>(index) + 0.5;
    return imagePoint;
}

QPointF Tile::pixelAtEven(const Real3& even) const {
    const QPointF texels = fromCorner(axes, rotation ? rotation->inverted()(even) : even, size);
    return shear().map(image.topLeft() +
                       QPointF(texels.x() * texelSize().width(), texels.y() * texelSize().height()));
}

Region Tile::visibleTexels() const {
    const QRectF reach = shear().inverted().mapRect(QRectF(clip));
    const Real3 one = imagePointAt(shear().map(reach.topLeft())).position;
    const Real3 other = imagePointAt(shear().map(reach.bottomRight())).position;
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

Cut Tile::plane() const {
    Real3 right;
    Real3 down;
    right[axes.across] = axes.acrossSign / texelSize().width();
    down[axes.down] = axes.downSign / texelSize().height();
    right[axes.down] = -skew * down[axes.down];
    const Transform map = rotation.value_or(Transform());
    return {evenAt(covered().topLeft()), map.step(right), map.step(down)};
}

SliceGrid Tile::pixels() const {
    const QRect box = covered();
    return {static_cast<const SlicePlace&>(*this),
            plane(),
            Region::whole({box.width(), box.height(), 1}).shifted({box.x(), box.y(), 0}),
            {clip.right() + 1, clip.height(), 1}};
}

}  // namespace texelscope
