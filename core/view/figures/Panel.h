#pragma once

#include "core/view/figures/Axes.h"
#include "core/view/figures/FigureStyle.h"
#include "core/view/pictures/Picture.h"

namespace texelscope {

/// One pane of a figure, cropped to its data.
struct Panel {
    /// Finds the data in a shot, for which the worker draws a small 3D view.
    Panel(Shot whole, const FigureStyle& style, Engine& engine, const Task& task);

    double aspect() const { return data.width() / data.height(); }
    /// The shot that has the data in so many pixels, and the part of it that they are.
    std::pair<Shot, QRect> shotOf(const QSize& pixels, const FigureStyle& style) const;

    Shot shot;
    /// The part of the shot that the figure shows.
    QRectF data;
    /// What tells the pane from the others, such as its slice.
    QString heading;
    /// The axes along the bottom and up the left side, or none.
    std::vector<Axis> axes;
    std::vector<ColourBar> bars;

    /// The pane's rectangle on the page, which the layout sets.
    QRectF place;
};

/// The panels of some shots. A comparison that is side by side becomes two.
std::vector<Panel> panelsOf(std::span<const Shot> shots, const FigureStyle& style, Engine& engine,
                            const Task& task);

}  // namespace texelscope
