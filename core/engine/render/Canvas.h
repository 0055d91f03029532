#pragma once

#include "core/data/geometry/UnevenGrid.h"
#include "core/engine/Provider.h"
#include "core/engine/memory/Residency.h"

namespace texelscope {

/// A slice of an image, and where it goes in a canvas.
struct Patch {
    ImageRequest image;
    Slice slice;
    PatchPlace place;
    /// Owns the table that the slice points to, if its image is uneven.
    UnevenGrid grid;

    bool operator==(const Patch&) const = default;
};

/// What one texture is to hold. It has at least one patch, and they all have the same number of lanes.
struct Canvas {
    int width = 0;
    int height = 0;
    /// The number of mip levels of a cube map, or 0 for a flat texture.
    int cubeLevels = 0;
    std::vector<Patch> patches;

    bool operator==(const Canvas&) const = default;
};

/// The texels that a patch may read.
Region footprintOf(const Patch& patch);

/// The first of a canvas's images that must be read whole before it can be drawn, where a plane could be
/// shown sooner.
std::optional<ImageRequest> delayOf(const Canvas& canvas, const Provider& provider);

}  // namespace texelscope
