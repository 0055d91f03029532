#pragma once

#include <QRectF>
#include <QTransform>

#include "core/engine/render/Canvas.h"
#include "core/view/layout/PaneAxes.h"
#include "core/view/layout/Planes.h"
#include "core/view/scene/Item.h"

namespace texelscope {

/// An image's rectangle in a pane, which shows one slice. Converts between the pane's device pixels and the
/// slice's texels.
struct Tile {
    /// `texelSize` is the average size of a texel in pixels. `smallestTexel` is the size of the narrowest
    /// column and row.
    QSizeF texelSize() const;
    QSizeF smallestTexel() const;
    /// The pixels that are drawn.
    QRect covered() const;
    /// The image point under a pixel. The point may lie outside the image.
    ImagePoint imagePointAt(const QPointF& pixel) const;
    QPointF pixelAt(const Real3& position) const { return pixelAtEven(grid.even(position, size)); }
    /// `evenAt` and `pixelAtEven` convert between pixels and even positions.
    Real3 evenAt(const QPointF& pixel) const;
    QPointF pixelAtEven(const Real3& even) const;
    /// Maps the rectangle `image` to its place on screen, which differs only for a sheared grid.
    QTransform shear() const { return {1, skew, 0, 1, 0, -skew * image.center().x()}; }
    /// The slice's plane in even positions, with the steps from one pixel to the next.
    Cut plane() const;
    /// The image's texels that are at least partly in sight. Valid only if the slice is not rotated.
    Region visibleTexels() const;
    /// The covered pixels as a patch of an image on the tile's own grid, in any level. The slice's sampler
    /// and channels are left to the caller.
    Patch patchOf(const ImageRequest& own, const Index3& levelSize) const;
    /// The covered pixels as a patch of an image on another grid. `map` takes fractions of the tile's image
    /// to fractions of the other image.
    Patch patchThrough(const ImageRequest& other, const UnevenGrid& otherGrid, const Transform& map) const;

    bool operator==(const Tile&) const = default;

    PaneAxes axes;
    Subresource subresource;
    bool ofReference = false;
    /// The size of the subresource, and the slice's index in it.
    Index3 size;
    std::int64_t index = 0;
    UnevenGrid grid;
    /// Where the whole image is, and the part of the pane that it may show in.
    QRectF image;
    QRect clip;
    /// Whether the tile fills all of `clip`, however little of that the image covers.
    bool beyondEdges = false;
    double skew = 0;
    /// The rotation that takes an oblique slice to its true position. All other members describe the slice as
    /// if it were not rotated.
    std::optional<Transform> rotation;
    /// The slice's even position along the normal, before the rotation.
    double depth = static_cast<double>(index) + 0.5;
    /// How a slab's planes are combined, and which planes it has.
    RenderMode projection = RenderMode::Slice;
    SlabPlanes planes;
};

}  // namespace texelscope
