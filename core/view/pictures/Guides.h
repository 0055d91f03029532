#pragma once

#include "core/view/layout/PaneRequest.h"
#include "core/view/pictures/PanePainter.h"

namespace texelscope {

/// Paints the guides that are tied to positions in the picture: the crosshair, a grid of blocks, the names of
/// a sheet's cells and of a panorama's faces, and the corners of an image that is shown beyond its edges.
void paintGuides(PanePainter& painter, const Item& item, const PaneLayout& layout,
                 const std::vector<Tile>& tiles);

}  // namespace texelscope
