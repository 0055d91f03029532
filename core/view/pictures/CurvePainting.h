#pragma once

#include "core/view/layout/PaneFrame.h"
#include "core/view/pictures/PanePainter.h"

namespace texelscope {

/// Covers a pane with the plot of a frame's curves, whose vertical axis is the item's range.
void paintCurves(PanePainter& painter, const Item& item, const PaneFrame& frame);

}  // namespace texelscope
