#pragma once

#include "core/view/layout/PaneRequest.h"
#include "core/view/pictures/PanePainter.h"

namespace texelscope {

/// What is tied to places in the picture: the crosshair, the names of a sheet's cells and of a panorama's
/// faces, and the corners of an image that goes on beyond them.
void paintGuides(PanePainter& painter, const Item& item, const PaneLayout& layout,
                 const std::vector<Tile>& tiles);

}  // namespace texelscope
