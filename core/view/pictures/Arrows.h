#pragma once

#include "core/view/layout/PaneFrame.h"
#include "core/view/layout/Scales.h"
#include "core/view/pictures/PanePainter.h"

namespace texelscope {

/// Paints the component of each vector that lies in the slice, and a key to the arrows' lengths.
void paintArrows(PanePainter& painter, const Item& item, const PaneFrame& frame);

/// Adds the lines of an arrow, in logical pixels.
void addArrow(QList<QLineF>& lines, const QLineF& shaft);

/// The length of an arrow for a round speed.
ScaleBar arrowKeyOf(const Item& item, const PaneRequest& request);

/// Each arrow as a line from its start to its tip, in device pixels.
std::vector<QLineF> arrowsOf(const Item& item, const PaneFrame& frame);

}  // namespace texelscope
