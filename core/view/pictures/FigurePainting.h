#pragma once

#include "core/view/pictures/PanePainter.h"

namespace texelscope {

/// The item's measurements that are in a slice, with their names and sizes.
void paintMeasurements(PanePainter& painter, const Item& item, const Tile& tile);

/// What only a pane on screen has: the handles of the selected measurement, if any, and with `rotations`,
/// those of the crosshair.
void paintHandles(PanePainter& painter, const Item& item, const Tile& tile, const Measurement* selected,
                  bool rotations);

}  // namespace texelscope
