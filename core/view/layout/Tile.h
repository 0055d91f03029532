#pragma once

#include <QRectF>
#include <QTransform>

#include "core/engine/render/Canvas.h"
#include "core/view/layout/PaneAxes.h"
#include "core/view/layout/Planes.h"
#include "core/view/scene/Item.h"

namespace texelscope {

/// One slice in a pane: between the pane's device pixels and the slice's texels.
struct Tile {
    /// The pixels that a texel covers on average, and those of the narrowest column and row.
    QSizeF texelSize() const;
    QSizeF smallestTexel() const;
    /// The pixels that are drawn.
    QRect covered() const;
    /// It may lie outside the image.
    ImagePoint imagePointAt(const QPointF& pixel) const;
    QPointF pixelAt(const Real3& position) const { return pixelAtEven(grid.even(position, size)); }
    /// These two go between pixels and even positions.
    Real3 evenAt(const QPointF& pixel) const;
    QPointF pixelAtEven(const Real3& even) const;
    /// Takes `image` to where it really is, which differs for a sheared grid.
    QTransform shear() const { return {1, skew, 0, 1, 0, -skew * image.center().x()}; }
    /// In even positions, with the steps from one pixel to the next.
    Cut plane() const;
    /// The image's texels that are at least partly in sight, if it is not turned.
    Region visibleTexels() const;
    /// The covered pixels as a patch of an image on the tile's own grid, in any level. The slice's sampler
    /// and channels are left to the caller.
    Patch patchOf(const ImageRequest& own, const Index3& levelSize) const;
    /// The covered pixels as a patch of an image on another grid, whose shares `map` takes the tile's to.
    Patch patchThrough(const ImageRequest& other, const UnevenGrid& otherGrid, const Transform& map) const;

    bool operator==(const Tile&) const = default;

    PaneAxes axes;
    Subresource subresource;
    bool ofReference = false;
    /// Of that subresource, and the slice's index in it.
    Index3 size;
    std::int64_t index = 0;
    UnevenGrid grid;
    /// Where the whole image is, and the part of the pane that it may show in.
    QRectF image;
    QRect clip;
    /// It fills that part, however little of it the image covers.
    bool beyondEdges = false;
    double skew = 0;
    /// For an oblique slice, all of the above is as if it were not. This takes it to where it is.
    std::optional<Transform> rotation;
    /// The even position along the normal, before that.
    double depth = static_cast<double>(index) + 0.5;
    /// For a slab: how its planes are combined, and which they are.
    RenderMode projection = RenderMode::Slice;
    SlabPlanes planes;
};

}  // namespace texelscope
