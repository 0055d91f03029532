#pragma once

#include "core/view/pictures/PanePainter.h"
#include "core/view/scene/Scene.h"

namespace texelscope {

/// Paints a bar for each quantity of a scene in the pane's lower right corner, with names if there are
/// several. The lowest image gets one only `withBase`.
void paintColourBars(PanePainter& painter, const Scene& scene, bool withBase);

}  // namespace texelscope
