#pragma once

#include "core/view/pictures/PanePainter.h"

namespace texelscope {

/// Paints the item's measurements that are in a slice, with their names and sizes.
void paintMeasurements(PanePainter& painter, const Item& item, const Tile& tile);

/// Paints the handles, which only a pane on screen has: those of any selected measurement, and with
/// `canRotate`, those of the crosshair.
void paintHandles(PanePainter& painter, const Item& item, const Tile& tile, const Measurement* selected,
                  bool canRotate);

}  // namespace texelscope
