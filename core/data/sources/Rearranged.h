#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// Stacks a strip or an atlas of `tiles.x` by `tiles.y` pictures into a volume, row by row. Throws BadData
/// unless the tiles fit the picture.
Dataset stackedTiles(const Dataset& dataset, const Index3& tiles);

/// Level 0 of a dataset, with each face of each cube as a layer.
Dataset withFacesAsLayers(const Dataset& dataset);

/// A dataset with each frame of each layer as a layer of its own.
Dataset withFramesAsLayers(const Dataset& dataset);

}  // namespace texelscope
