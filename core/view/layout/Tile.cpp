#include "core/view/layout/Tile.h"

#include <algorithm>
#include <cmath>

namespace texelscope {

namespace {

/// A slab is `planes` grids of pixels, each a step of `through` beyond the last.
Slice sliceAlong(const Tile& tile, const Cut& first, const Real3& through, int planes) {
    Slice slice{.corner = {.base = first.point.as<int>()},
                .right = first.across.as<float>(),
                .down = first.down.as<float>(),
                .width = tile.covered().width(),
                .height = tile.covered().height(),
                .marksOutside = (tile.rotation || tile.skew != 0) && !tile.beyondEdges};
    slice.corner.offset = (first.point - slice.corner.base.as<double>()).as<float>();
    if (planes > 1)
        std::tie(slice.projection, slice.depth, slice.through) =
            std::tuple(tile.projection, planes, through.as<float>());
    return slice;
}

/// The tile's slice in an image whose even positions `map` takes the tile's to. A slab gets enough planes
/// to meet the thinnest slices of an uneven grid.
Slice sliceInEvenSpace(const Tile& tile, const Transform& map, const UnevenGrid& grid, const Index3& size) {
    const int normal = tile.axes.normal;
    const auto [count, before] = tile.planes;
    double first = -before;
    double last = first + count - 1;
    if (!tile.rotation)
        for (double* const end : {&first, &last}) {
            Real3 position;
            position[normal] = static_cast<double>(tile.index) + 0.5 + *end;
            *end = tile.grid.even(position, tile.size)[normal] - tile.depth;
        }
    const Real3 step = map.step(tile.rotation.value_or(Transform()).axes[normal]);
    int planes = count;
    if (count > 1 && grid != UnevenGrid()) {
        constexpr double mostPlanes = 1e5;
        const double texels = lengthOf(step * grid.crowding()) * (last - first);
        planes = std::max(count, static_cast<int>(std::min(std::ceil(texels) + 1, mostPlanes)));
    }
    Cut cut = tile.plane().through(map);
    cut.point = cut.point + (step * first);
    Slice slice = sliceAlong(tile, cut, step * ((last - first) / std::max(planes - 1, 1)), planes);
    slice.uneven = grid.axesAt(size);
    return slice;
}

}  // namespace

QSizeF Tile::texelSize() const {
    return {image.width() / axes.extentOf(size).x(), image.height() / axes.extentOf(size).y()};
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
    const QPointF unflipped = axes.fromCorner(even, size);
    even[axes.across] = unflipped.x();
    even[axes.down] = unflipped.y();
    even[axes.normal] = depth;
    return rotation ? (*rotation)(even) : even;
}

ImagePoint Tile::imagePointAt(const QPointF& pixel) const {
    ImagePoint imagePoint{subresource, grid.stored(evenAt(pixel), size), ofReference};
    if (!rotation) imagePoint.position[axes.normal] = static_cast<double>(index) + 0.5;
    return imagePoint;
}

QPointF Tile::pixelAtEven(const Real3& even) const {
    const QPointF texels = axes.fromCorner(rotation ? rotation->inverted()(even) : even, size);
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

Patch Tile::patchOf(const ImageRequest& own, const Index3& levelSize) const {
    const Transform map = Transform::scaling(levelSize.as<double>() / size.as<double>());
    Patch patch{.image = own, .place = {covered().x(), covered().y()}, .grid = grid};
    if (rotation) {
        patch.slice = sliceInEvenSpace(*this, map, grid, levelSize);
        return patch;
    }
    // An axis-aligned slice or slab consists of stored planes, so it is addressed by their indices.
    Cut first = plane();
    first.point[axes.normal] = static_cast<double>(index - planes.before) + 0.5;
    patch.slice = sliceAlong(*this, first.through(map), map.axes[axes.normal], planes.count);
    patch.slice.uneven = grid.axesAt(levelSize);
    patch.slice.uneven.counts[axes.normal] = 0;
    return patch;
}

Patch Tile::patchThrough(const ImageRequest& other, const UnevenGrid& otherGrid, const Transform& map) const {
    const Index3 otherSize = other.shape().size;
    const Transform evens =
        Transform::scaling(otherSize.as<double>()) * map * Transform::scaling(size.as<double>()).inverted();
    return {other,
            sliceInEvenSpace(*this, evens, otherGrid, otherSize),
            {covered().x(), covered().y()},
            otherGrid};
}

}  // namespace texelscope
