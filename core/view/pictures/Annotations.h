#pragma once

#include "core/view/layout/PaneFrame.h"
#include "core/view/pictures/PanePainter.h"

namespace texelscope {

/// Paints everything that goes over a pane's slices. Around the edges go the title, the letters of the
/// orientation, the legend of the marks, the scale bar and the colour bars.
void annotateSlices(PanePainter& painter, const Item& item, const PaneLayout& layout, const PaneFrame& frame,
                    const NonFiniteKinds& present, bool namesItem = false);

/// What an item shows of its comparison, if that is its error or its reference.
QString comparisonTitle(const Item& item);
/// The parts of the title of a volume's slice, such as "Axial" and "z 40".
QStringList sliceTitle(const Item& item, const Tile& tile);

/// The anatomical name of a pane's slices, for an item that has a patient's orientation.
QString anatomicalName(const PaneAxes& axes);

}  // namespace texelscope
