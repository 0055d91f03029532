#pragma once

#include <QRectF>
#include <QTransform>

#include "core/scene/items/Item.h"
#include "core/scene/slices/SliceGrid.h"

namespace texelscope {

/// An image's width and height on screen, in its texels.
inline QPointF extentOf(const PaneAxes& axes, const Index3& size) {
    return {static_cast<double>(size[axes.across]), static_cast<double>(size[axes.down])};
}

/// How far a position is from the corner of its image that is at the top left, in texels.
QPointF fromCorner(const PaneAxes& axes, const Real3& position, const Index3& size);

/// An image's rectangle in a pane, which shows one slice. Converts between the pane's device pixels and the
/// slice's texels.
struct Tile : SlicePlace {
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
    /// The covered pixels, for drawing.
    SliceGrid pixels() const;

    bool operator==(const Tile&) const = default;

    /// Where the whole image is, and the part of the pane that it may show in.
    QRectF image;
    QRect clip;
};

}  // namespace texelscope
