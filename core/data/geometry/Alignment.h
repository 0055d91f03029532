#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// How the grids of two datasets are related in world space, according to what both files state.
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

/// The axis of a dataset that runs along each axis of a grid, and whether it runs backwards.
struct AxisOrder {
    Index3 reordered(const Index3& size) const { return {size[source.x], size[source.y], size[source.z]}; }
    /// The dataset's index of a texel of the grid. `size` is the dataset's.
    Index3 sourceIndex(const Index3& index, const Index3& size) const {
        Index3 own;
        for (int axis = 0; axis < 3; ++axis)
            own[source[axis]] = reversed[axis] ? size[source[axis]] - 1 - index[axis] : index[axis];
        return own;
    }
    bool operator==(const AxisOrder&) const = default;

    Vector3<int> source{0, 1, 2};
    Vector3<bool> reversed;
};

GridRelation relationOf(const Dataset& one, const Dataset& other);

/// `dataset` with its axes in the order and direction of `grid`'s, so that equal indices are at equal
/// positions. Unless their relation is Reordered, the result is `dataset` itself.
Dataset reorderedLike(const Dataset& dataset, const Dataset& grid);

/// The order that puts a dataset's texels at a grid's positions, where an axis of one texel on either side
/// goes with any length and any place. Nothing if the two lie on different grids.
std::optional<AxisOrder> broadcastOrderOf(const Dataset& dataset, const Dataset& grid);

/// The description of a dataset whose axes are stored in another order. The dataset stays where it is in the
/// world, and its source is not changed.
Dataset describedInOrder(const Dataset& dataset, const AxisOrder& order);

/// How far a texel lies from the first along an axis, in mean steps. That is its index unless the axis is
/// uneven.
double stepsAlong(const Dataset& dataset, int axis, std::int64_t index);
/// Whether the texels along an axis lie so unevenly that one spacing would misplace some of them.
bool isUneven(const Dataset& dataset, int axis);

}  // namespace texelscope
