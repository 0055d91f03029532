#include "core/data/geometry/Alignment.h"

#include "core/data/geometry/Affine.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace texelscope {
namespace {

/// Files round their geometry to a few decimals or to float32, so steps agree only to this fraction.
constexpr double stepTolerance = 1e-4;
/// Two texels are at the same position if they are within this fraction of a step.
constexpr double positionTolerance = 0.01;

bool statesDirections(const Dataset& dataset) {
    return dataset.isColour || !dataset.encoding.name.empty() || !dataset.geometry.originAssumed ||
           dataset.geometry.direction != Geometry().direction;
}

/// Whether directions can be compared between two datasets. A patient's coordinates and those of a picture or
/// a simulation have only lengths in common.
bool shareDirections(const Dataset& one, const Dataset& other) {
    if (one.geometry.oriented || other.geometry.oriented)
        return one.geometry.oriented == other.geometry.oriented;
    return statesDirections(one) && statesDirections(other);
}

/// Pairs a dataset's axes with a grid's. Returns nothing if they are not parallel. An axis of one texel has
/// no direction, and pairs with any other such axis.
std::optional<AxisOrder> axisOrderOf(const Dataset& dataset, const Dataset& grid) {
    const Index3& size = dataset.layout.image.size;
    const Index3& gridSize = grid.layout.image.size;
    AxisOrder order;
    Vector3<bool> taken;
    for (int axis = 0; axis < 3; ++axis) {
        const Real3& wanted = grid.geometry.direction[axis];
        const auto runsAlong = [&](int own) {
            if (taken[own] || size[own] != gridSize[axis]) return false;
            return size[own] == 1 ||
                   lengthOf(dataset.geometry.direction[own].cross(wanted)) < 2 * stepTolerance;
        };
        const std::array candidates{0, 1, 2};
        const auto* const found = std::ranges::find_if(candidates, runsAlong);
        if (found == candidates.end()) return std::nullopt;
        taken[*found] = true;
        order.source[axis] = *found;
        order.reversed[axis] = size[*found] > 1 && dataset.geometry.direction[*found].dot(wanted) < 0;
    }
    return order;
}

bool spacingsAgree(const Dataset& dataset, const Dataset& grid, const AxisOrder& order) {
    const double ratio = lengthRatio(dataset.geometry.unit, grid.geometry.unit);
    for (int axis = 0; axis < 3; ++axis) {
        const int own = order.source[axis];
        const std::int64_t last = grid.layout.image.size[axis] - 1;
        const double step = grid.geometry.spacing[axis];
        if ((own == 2 && dataset.geometry.sliceStepAssumed) || (axis == 2 && grid.geometry.sliceStepAssumed))
            continue;
        if (dataset.layout.image.size[own] != last + 1) continue;
        if (last > 0 && std::abs((dataset.geometry.spacing[own] * ratio) - step) > stepTolerance * step)
            return false;
        if (!dataset.coordinates.at(own) && !grid.coordinates.at(axis)) continue;
        for (std::int64_t index = 0; index <= last; ++index) {
            const double steps = order.reversed[axis]
                                     ? static_cast<double>(last) - stepsAlong(dataset, own, last - index)
                                     : stepsAlong(dataset, own, index);
            if (std::abs(steps - stepsAlong(grid, axis, index)) > 5 * positionTolerance) return false;
        }
    }
    return true;
}

/// Whether a dataset and a grid have the same origin. With `broadcasts`, a shift along an axis of one texel
/// does not count.
bool originsAgree(const Dataset& dataset, const Dataset& grid, const AxisOrder& order,
                  bool broadcasts = false) {
    const Index3 corner = order.sourceIndex({}, dataset.layout.image.size);
    const Real3 position = dataset.geometry.worldPosition(corner.as<double>()) *
                           lengthRatio(dataset.geometry.unit, grid.geometry.unit);
    const Real3& spacing = grid.geometry.spacing;
    const Real3& origin = grid.geometry.origin;
    const double allowed = (positionTolerance * std::min({spacing.x, spacing.y, spacing.z})) +
                           (stepTolerance * lengthOf(corner.as<double>() * dataset.geometry.spacing) *
                            lengthRatio(dataset.geometry.unit, grid.geometry.unit)) +
                           (2e-7 * lengthOf(origin));
    const Transform axes{grid.geometry.direction};
    Real3 shift = position - origin;
    const Real3 along = axes.inverted().step(shift);
    for (int axis = 0; axis < 3 && broadcasts; ++axis)
        if (grid.layout.image.size[axis] == 1 || dataset.layout.image.size[order.source[axis]] == 1)
            shift = shift - (axes.axes[axis] * along[axis]);
    return lengthOf(shift) <= allowed;
}

/// Pairs each axis of several texels with the grid's axis that is parallel to it, and the others with what is
/// left.
std::optional<AxisOrder> parallelOrderOf(const Dataset& dataset, const Dataset& grid) {
    const Index3& size = dataset.layout.image.size;
    std::array<int, 3> source{0, 1, 2};
    const auto fits = [&](int axis) {
        return size[source.at(axis)] == 1 ||
               lengthOf(dataset.geometry.direction[source.at(axis)].cross(grid.geometry.direction[axis])) <
                   2 * stepTolerance;
    };
    while (!std::ranges::all_of(std::array{0, 1, 2}, fits))
        if (!std::ranges::next_permutation(source).found) return std::nullopt;
    AxisOrder order{{source[0], source[1], source[2]}};
    for (int axis = 0; axis < 3; ++axis)
        order.reversed[axis] =
            size[order.source[axis]] > 1 &&
            dataset.geometry.direction[order.source[axis]].dot(grid.geometry.direction[axis]) < 0;
    return order;
}

std::pair<GridRelation, AxisOrder> alignmentOf(const Dataset& dataset, const Dataset& grid) {
    const bool hasDirections = shareDirections(dataset, grid);
    const bool hasSpacings = !dataset.geometry.spacingAssumed && !grid.geometry.spacingAssumed;
    const bool hasOrigins = hasDirections && !dataset.geometry.originAssumed && !grid.geometry.originAssumed;
    if (!hasDirections && !hasSpacings) return {GridRelation::Unknown, {}};
    if (!hasDirections && dataset.layout.image.size != grid.layout.image.size)
        return {GridRelation::Different, {}};

    const std::optional<AxisOrder> order = hasDirections ? axisOrderOf(dataset, grid) : AxisOrder();
    if (!order || (hasSpacings && !spacingsAgree(dataset, grid, *order)) ||
        (hasOrigins && !originsAgree(dataset, grid, *order)))
        return {GridRelation::Different, {}};
    return {*order == AxisOrder() ? GridRelation::Same : GridRelation::Reordered, *order};
}

class ReorderedSource final : public Source {
public:
    ReorderedSource(Dataset original, const AxisOrder& order)
        : m_original(std::move(original)), m_order(order) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        const ImageShape shape = m_original.layout.imageAt(subresource.level);
        const std::int64_t texelBytes = shape.texelBytes();
        const Index3 first = m_order.sourceIndex(region.begin, shape.size);
        const Index3 last = m_order.sourceIndex(region.end - Index3{1, 1, 1}, shape.size);
        Region box;
        for (int axis = 0; axis < 3; ++axis) {
            box.begin[axis] = std::min(first[axis], last[axis]);
            box.end[axis] = std::max(first[axis], last[axis]) + 1;
        }
        const HostBuffer stored(box.texels() * texelBytes);
        m_original.source->read(subresource, box, stored.bytes());

        const auto offsetOf = [&](const Index3& index) {
            return box.offsetOf(m_order.sourceIndex(index, shape.size)) * texelBytes;
        };
        const std::int64_t stride = offsetOf(region.begin + Index3{1, 0, 0}) - offsetOf(region.begin);
        const Index3 size = region.size();
        tbb::parallel_for(std::int64_t{0}, size.y * size.z, [&](std::int64_t row) {
            const std::byte* const from =
                stored.data() + offsetOf(region.begin + Index3{0, row % size.y, row / size.y});
            std::byte* const to = out.data() + (row * size.x * texelBytes);
            for (std::int64_t x = 0; x < size.x; ++x)
                std::memcpy(to + (x * texelBytes), from + (x * stride), texelBytes);
        });
    }
    void prepare(const Task& task) const override { m_original.source->prepare(task); }
    Index3 chunkSize() const override { return m_order.reordered(m_original.source->chunkSize()); }

private:
    Dataset m_original;
    AxisOrder m_order;
};

}  // namespace

GridRelation relationOf(const Dataset& one, const Dataset& other) {
    return alignmentOf(other, one).first;
}

Dataset reorderedLike(const Dataset& dataset, const Dataset& grid) {
    const auto [relation, order] = alignmentOf(dataset, grid);
    if (relation != GridRelation::Reordered) return dataset;
    Dataset result = dataset;
    result.layout.image.size = order.reordered(dataset.layout.image.size);
    for (Index3& level : result.layout.pyramid) level = order.reordered(level);
    result.geometry = grid.geometry;
    result.coordinates = grid.coordinates;
    result.encoding.blocks = NativeBlocks::None;
    result.source = std::make_shared<ReorderedSource>(dataset, order);
    return result;
}

std::optional<AxisOrder> broadcastOrderOf(const Dataset& dataset, const Dataset& grid) {
    const bool hasDirections = shareDirections(dataset, grid);
    const std::optional<AxisOrder> order = hasDirections ? parallelOrderOf(dataset, grid) : AxisOrder();
    if (!order) return std::nullopt;
    const Index3 size = order->reordered(dataset.layout.image.size);
    for (int axis = 0; axis < 3; ++axis)
        if (const std::int64_t other = grid.layout.image.size[axis];
            size[axis] != other && size[axis] > 1 && other > 1)
            return std::nullopt;
    const bool hasSpacings = !dataset.geometry.spacingAssumed && !grid.geometry.spacingAssumed;
    const bool hasOrigins = hasDirections && !dataset.geometry.originAssumed && !grid.geometry.originAssumed;
    if ((hasSpacings && !spacingsAgree(dataset, grid, *order)) ||
        (hasOrigins && !originsAgree(dataset, grid, *order, true)))
        return std::nullopt;
    return order;
}

Dataset describedInOrder(const Dataset& dataset, const AxisOrder& order) {
    Dataset result = dataset;
    result.layout.image.size = order.reordered(dataset.layout.image.size);
    for (Index3& level : result.layout.pyramid) level = order.reordered(level);
    result.encoding.blocks = NativeBlocks::None;
    result.geometry.origin =
        dataset.geometry.worldPosition(order.sourceIndex({}, dataset.layout.image.size).as<double>());
    for (int axis = 0; axis < 3; ++axis) {
        const int own = order.source[axis];
        result.geometry.spacing[axis] = dataset.geometry.spacing[own];
        result.geometry.direction[axis] = dataset.geometry.direction[own] * (order.reversed[axis] ? -1 : 1);
        SharedCoordinates& listed = result.coordinates.at(axis) = dataset.coordinates.at(own);
        if (listed && order.reversed[axis])
            listed = std::make_shared<const AxisCoordinates>(AxisCoordinates{
                listed->name, listed->unit, {listed->values.rbegin(), listed->values.rend()}});
    }
    return result;
}

double stepsAlong(const Dataset& dataset, int axis, std::int64_t index) {
    const SharedCoordinates& listed = dataset.coordinates.at(axis);
    const std::int64_t length = dataset.layout.image.size[axis];
    if (!listed || std::ssize(listed->values) != length || listed->values.back() == listed->values.front())
        return static_cast<double>(index);
    const std::vector<double>& values = listed->values;
    return static_cast<double>(length - 1) * (values[index] - values.front()) /
           (values.back() - values.front());
}

bool isUneven(const Dataset& dataset, int axis) {
    if (!dataset.coordinates.at(axis)) return false;
    for (std::int64_t index = 0; index < dataset.layout.image.size[axis]; ++index)
        if (std::abs(stepsAlong(dataset, axis, index) - static_cast<double>(index)) > 5 * positionTolerance)
            return true;
    return false;
}

}  // namespace texelscope
