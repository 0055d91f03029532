#pragma once

#include "core/view/figures/PanelDrawing.h"

namespace texelscope {

/// Draws what the colours of channels, masks and marks stand for, and the length of an arrow, in centred rows
/// from `top` down. Returns the height that they take, which is 0 if there is nothing to explain.
double drawLegend(Drawing& drawing, std::span<const Panel> panels, const PanelKeys& keys, double top,
                  const QColor& ink);

}  // namespace texelscope
