#pragma once

#include "core/engine/render/Canvas.h"
#include "core/scene/slices/PaneAxes.h"
#include "core/scene/slices/Planes.h"

namespace texelscope {

/// Which slice of an item is shown, and which way up.
struct SlicePlace {
    bool operator==(const SlicePlace&) const = default;

    PaneAxes axes;
    Subresource subresource;
    /// The one channel that a cell of a sheet of channels shows.
    std::optional<int> channel;
    bool ofReference = false;
    /// The size of the subresource, and the slice's index in it.
    Index3 size;
    std::int64_t index = 0;
    UnevenGrid grid;
    /// Whether the slice goes on beyond the image's edges.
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

/// A rectangle of pixels that is laid on a slice.
struct SliceGrid : SlicePlace {
    /// The slice at the crosshair, as large as fits into a picture, and in the middle of that.
    static SliceGrid fitted(const Item& item, int axis, int width, int height);

    /// The pixels as a patch of an image on the slice's own grid, in any level. The slice's sampler
    /// and channels are left to the caller.
    Patch patchOf(const ImageRequest& image, const Index3& levelSize) const;
    /// The pixels as a patch of an image on another grid. `map` takes fractions of the slice's image
    /// to fractions of the other image.
    Patch patchThrough(const ImageRequest& other, const UnevenGrid& otherGrid, const Transform& map) const;

    bool operator==(const SliceGrid&) const = default;

    /// The corner of the first pixel in even positions, with the steps from one pixel to the next.
    Cut plane;
    /// Where the pixels are in their canvas, and the size that the canvas must have.
    Region pixels;
    Index3 canvasSize;
};

/// The slice at the crosshair with a pixel for each texel. The item must have no uneven slices.
SliceGrid gridOfTexels(const Item& item, int axis, const SlabPlanes& planes);

}  // namespace texelscope
