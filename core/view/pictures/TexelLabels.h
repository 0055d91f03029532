#pragma once

#include "core/view/layout/PaneFrame.h"

class QPainter;

namespace texelscope {

/// The size, in logical pixels, that a texel needs for an item's values to be written on it.
QSizeF roomForLabels(const Item& item);

/// Paints the grid between large texels, and their values.
void paintTexels(QPainter& painter, const ToneMapping& tone, const PaneFrame& frame);

/// Clips a painter to a tile, and slants it as the tile is.
void paintWithin(QPainter& painter, const Tile& tile);

/// The rectangle of some texels, for a painter that `paintWithin` has prepared.
QRectF rectOf(const Tile& tile, const Region& texels, double pixelRatio);

}  // namespace texelscope
