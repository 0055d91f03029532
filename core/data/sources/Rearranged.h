#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// A strip or an atlas of `tiles.x` by `tiles.y` pictures as a volume, row by row. Throws BadData unless they
/// fit.
Dataset stackedTiles(const Dataset& dataset, const Index3& tiles);

/// Level 0, with each face of each cube as a layer.
Dataset withFacesAsLayers(const Dataset& dataset);

/// Each frame of each layer as a layer.
Dataset withFramesAsLayers(const Dataset& dataset);

}  // namespace texelscope
