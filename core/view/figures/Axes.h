#pragma once

#include "core/view/figures/Drawing.h"
#include "core/view/figures/Ticks.h"
#include "core/view/layout/Tile.h"
#include "core/view/pictures/ColourBars.h"

namespace texelscope {

/// The coordinate along one side of a pane.
struct Axis {
    /// The axis along the bottom of a part of a tile, or up its left side.
    Axis(const Item& item, const Tile& tile, const QRectF& part, Qt::Orientation way);

    /// The room that an axis of some length takes beside its pane.
    double roomFor(double length) const;
    /// How far its last label may reach beyond the pane's right side.
    double overhangFor(double length) const;
    void draw(Drawing& drawing, const QRectF& pane, const QColor& ink) const;

    Qt::Orientation orientation;
    QString label;
    /// The values at the left and the right, or at the bottom and the top.
    double from = 0;
    double to = 1;
    Ticks::Measure measure = Ticks::Measure::Real;

private:
    Ticks ticksFor(double length) const;
};

/// Where a straight slice lies, as in "z = 12.5 mm".
QString positionTextOf(const Item& item, const Tile& tile);

/// The ticks of a colour bar of some height.
Ticks ticksOf(const ColourBar& bar, double height);
/// The width of a colour bar with its labels.
double widthOf(const ColourBar& bar, double height);
/// Draws a colour bar down from a corner. The levels of contours get a line across it.
void drawColourBar(Drawing& drawing, const ColourBar& bar, const QPointF& corner, double height,
                   const QColor& ink, std::span<const double> levels);

/// A thin line with square ends.
QPen figurePen(const QColor& colour, double width);
void drawFrame(Drawing& drawing, const QRectF& box, const QColor& ink);
/// The colour of a contour, which stands out against the colour map at its level.
QColor contourColourOf(const ToneMapping& tone, double level);

}  // namespace texelscope
