#pragma once

#include "core/view/layout/PaneFrame.h"
#include "core/view/pictures/PanePainter.h"

namespace texelscope {

/// The part of each vector that lies in the slice, and a key to their lengths.
void paintArrows(PanePainter& painter, const Item& item, const PaneFrame& frame);

/// From where each arrow starts to its tip, in device pixels.
std::vector<QLineF> arrowsOf(const Item& item, const PaneFrame& frame);

}  // namespace texelscope
