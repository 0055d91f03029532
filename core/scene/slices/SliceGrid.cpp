#include "core/scene/slices/SliceGrid.h"

#include <algorithm>
#include <cmath>

namespace texelscope {
namespace {

/// A slab is `planes` grids of pixels, each a step of `through` beyond the last.
Slice sliceAlong(const SliceGrid& own, const Cut& first, const Real3& through, int planes) {
    Slice slice{.corner = {.base = first.point.as<int>()},
                .right = first.across.as<float>(),
                .down = first.down.as<float>(),
                .width = static_cast<int>(own.pixels.size().x),
                .height = static_cast<int>(own.pixels.size().y),
                .marksOutside = (own.rotation || own.skew != 0) && !own.beyondEdges};
    slice.corner.offset = (first.point - slice.corner.base.as<double>()).as<float>();
    if (planes > 1)
        std::tie(slice.projection, slice.depth, slice.through) =
            std::tuple(own.projection, planes, through.as<float>());
    return slice;
}

/// The slice in an image whose even positions `map` takes the slice's own to. A slab gets enough planes
/// to meet the thinnest slices of an uneven grid.
Slice sliceInEvenSpace(const SliceGrid& own, const Transform& map, const UnevenGrid& grid,
                       const Index3& size) {
    const int normal = own.axes.normal;
    const auto [count, before] = own.planes;
    double first = -before;
    double last = first + count - 1;
    if (!own.rotation)
        for (double* const end : {&first, &last}) {
            Real3 position;
            position[normal] = static_cast<double>(own.index) + 0.5 + *end;
            *end = own.grid.even(position, own.size)[normal] - own.depth;
        }
    const Real3 step = map.step(own.rotation.value_or(Transform()).axes[normal]);
    int planes = count;
    if (count > 1 && grid != UnevenGrid()) {
        constexpr double mostPlanes = 1e5;
        const double texels = lengthOf(step * grid.crowding()) * (last - first);
        planes = std::max(count, static_cast<int>(std::min(std::ceil(texels) + 1, mostPlanes)));
    }
    Cut cut = own.plane.through(map);
    cut.point = cut.point + (step * first);
    Slice slice = sliceAlong(own, cut, step * ((last - first) / std::max(planes - 1, 1)), planes);
    slice.uneven = grid.axesAt(size);
    return slice;
}

PatchPlace placeOf(const SliceGrid& own) {
    return {static_cast<int>(own.pixels.begin.x), static_cast<int>(own.pixels.begin.y)};
}

/// The whole slice at the crosshair on a rectangle, whose sides need not be whole pixels.
SliceGrid gridOn(const Item& item, const PaneAxes& axes, const SlabPlanes& planes, const Real3& corner,
                 const Real3& sides) {
    const Real3 end = corner + sides;
    const Region pixels{corner.as<std::int64_t>(), {std::llround(end.x), std::llround(end.y), 1}};
    SliceGrid made{{.axes = axes,
                    .subresource = item.view.subresource,
                    .size = item.size(),
                    .index = item.view.framing.crosshair[axes.normal],
                    .grid = item.grid,
                    .projection = item.view.slab.mode,
                    .planes = planes},
                   {},
                   pixels,
                   pixels.end};
    const Real3 size = made.size.as<double>();
    Cut& plane = made.plane;
    plane.across[axes.across] = axes.acrossSign * size[axes.across] / sides.x;
    plane.down[axes.down] = axes.downSign * size[axes.down] / sides.y;
    plane.point[axes.across] = axes.acrossSign > 0 ? 0 : size[axes.across];
    plane.point[axes.down] = axes.downSign > 0 ? 0 : size[axes.down];
    plane.point[axes.normal] = made.depth =
        made.grid.even(Real3{1, 1, 1} * made.depth, made.size)[axes.normal];
    return made;
}

}  // namespace

SliceGrid gridOfTexels(const Item& item, int axis, const SlabPlanes& planes) {
    const PaneAxes axes(item, axis);
    return gridOn(item, axes, planes, {},
                  Index3{item.size()[axes.across], item.size()[axes.down], 1}.as<double>());
}

SliceGrid SliceGrid::fitted(const Item& item, int axis, int width, int height) {
    const PaneAxes axes(item, axis);
    const Real3 size = item.fullSize().as<double>();
    const Real3 extent{size[axes.across], size[axes.down] * aspectOf(item, axes), 0};
    const Real3 sides = extent * std::min(width / extent.x, height / extent.y);
    return gridOn(item, axes, slabPlanesOf(item, axis),
                  {std::min(std::round((width - sides.x) / 2), width - 1.0),
                   std::min(std::round((height - sides.y) / 2), height - 1.0), 0},
                  {std::max(sides.x, 1.0), std::max(sides.y, 1.0), 1});
}

Patch SliceGrid::patchOf(const ImageRequest& image, const Index3& levelSize) const {
    const Transform map = Transform::scaling(levelSize.as<double>() / size.as<double>());
    Patch patch{.image = image, .place = placeOf(*this), .grid = grid};
    if (rotation) {
        patch.slice = sliceInEvenSpace(*this, map, grid, levelSize);
        return patch;
    }
    // An axis-aligned slice or slab consists of stored planes, so it is addressed by their indices.
    Cut first = plane;
    first.point[axes.normal] = static_cast<double>(index - planes.before) + 0.5;
    patch.slice = sliceAlong(*this, first.through(map), map.axes[axes.normal], planes.count);
    patch.slice.uneven = grid.axesAt(levelSize);
    patch.slice.uneven.counts[axes.normal] = 0;
    return patch;
}

Patch SliceGrid::patchThrough(const ImageRequest& other, const UnevenGrid& otherGrid,
                              const Transform& map) const {
    const Index3 otherSize = other.shape().size;
    const Transform evens =
        Transform::scaling(otherSize.as<double>()) * map * Transform::scaling(size.as<double>()).inverted();
    return {other, sliceInEvenSpace(*this, evens, otherGrid, otherSize), placeOf(*this), otherGrid};
}

}  // namespace texelscope
