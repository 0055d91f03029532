#pragma once

#include <QPolygonF>
#include <QSize>
#include <span>
#include <vector>

namespace texelscope {

/// The lines along which a grid of values has a level, by marching squares. Points count in the grid's
/// indices. A line ends at the grid's edge and beside a value that is not finite, and otherwise comes back to
/// its start.
std::vector<QPolygonF> contoursOf(std::span<const float> values, const QSize& size, double level);

}  // namespace texelscope
