#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// How the texels of two datasets lie to each other in the world, by what both files state.
enum class GridRelation : std::uint8_t {
    /// Equal indices are at equal positions.
    Same,
    /// The grids differ only in the order or the direction of their axes.
    Reordered,
    /// A spacing, an origin or a direction differs in another way.
    Different,
    /// The files state nothing that could be compared.
    Unknown
};
inline constexpr std::array<std::string_view, 4> gridRelationNames{"same", "reordered", "different",
                                                                   "unknown"};

GridRelation relationOf(const Dataset& one, const Dataset& other);

/// `dataset` with its axes in the order and direction of `grid`'s, so that equal indices are at equal
/// positions. Unless their relation is Reordered, the result is `dataset` itself.
Dataset reorderedLike(const Dataset& dataset, const Dataset& grid);

/// How far a texel lies from the first along an axis, in mean steps. That is its index unless the axis is
/// uneven.
double stepsAlong(const Dataset& dataset, int axis, std::int64_t index);
/// Whether the texels along an axis lie so unevenly that one spacing would misplace some of them.
bool isUneven(const Dataset& dataset, int axis);

}  // namespace texelscope
