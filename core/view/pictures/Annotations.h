#pragma once

#include "core/view/layout/PaneFrame.h"
#include "core/view/pictures/PanePainter.h"

namespace texelscope {

/// All that is drawn over a pane's slices. Around its edges that is the title, the letters of the
/// orientation, the legend of the marks, the scale bar and the colour bar.
void annotateSlices(PanePainter& painter, const Item& item, const PaneLayout& layout, const PaneFrame& frame,
                    const NonFiniteKinds& present);

/// Of the slices of an item that has a patient's orientation.
QString anatomicalName(const PaneAxes& axes);

void paintColourBar(PanePainter& painter, const ToneMapping& tone);

}  // namespace texelscope
