#include "ui/models/Tile.h"

#include <algorithm>
#include <cmath>

namespace texelscope {

QSizeF Tile::texelSize() const {
    return {image.width() / axes.extentOf(size).x(), image.height() / axes.extentOf(size).y()};
}

QRect Tile::covered() const {
    if (beyondEdges || turn) return clip;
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
    spot.position[axes.normal] = depth;
    if (turn) spot.position = (*turn)(spot.position);
    return spot;
}

QPointF Tile::pixelAt(const Real3& position) const {
    const QPointF texels = axes.fromCorner(turn ? turn->inverted()(position) : position, size);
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

Cut Tile::plane() const {
    Real3 right;
    Real3 down;
    right[axes.across] = axes.acrossSign / texelSize().width();
    down[axes.down] = axes.downSign / texelSize().height();
    right[axes.down] = -skew * down[axes.down];
    const Transform map = turn.value_or(Transform());
    return {spotAt(covered().topLeft()).position, map.step(right), map.step(down)};
}

Slice Tile::sliceThrough(const Transform& map) const {
    const Cut grid = plane().through(map);
    const Real3 through = map.step(turn.value_or(Transform()).axes[axes.normal]);
    const int before = planes / 2;
    const Real3 corner = grid.point - (through * before);
    Slice slice{.corner = {.base = corner.as<int>()},
                .right = grid.across.as<float>(),
                .down = grid.down.as<float>(),
                .width = covered().width(),
                .height = covered().height(),
                .marksOutside = (turn || skew != 0) && !beyondEdges};
    slice.corner.offset = (corner - slice.corner.base.as<double>()).as<float>();
    if (planes > 1)
        std::tie(slice.projection, slice.depth, slice.through) =
            std::tuple(projection, planes, through.as<float>());
    return slice;
}

}  // namespace texelscope
