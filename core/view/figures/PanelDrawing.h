#pragma once

#include "core/view/figures/Panel.h"

namespace texelscope {

/// What a panel tells the rest of its figure.
struct PanelKeys {
    /// The levels of its contours.
    std::vector<double> levels;
    /// The length of an arrow on the page, and the speed that it stands for.
    std::optional<std::pair<double, QString>> arrow;
};

/// Draws a panel's data in its place, with all that lies over it.
PanelKeys drawPanel(Drawing& drawing, const Panel& panel, const FigureStyle& style, Engine& engine,
                    const Task& task);

/// Draws an arrow from the start of a line to its end.
void drawArrow(Drawing& drawing, const QLineF& shaft, const QColor& colour);

}  // namespace texelscope
