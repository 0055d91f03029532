#include "core/scene/items/Space.h"

#include "core/data/geometry/Alignment.h"
#include "core/scene/items/Item.h"

#include <algorithm>
#include <numbers>

namespace texelscope {
namespace {

std::string unitAlong(const Dataset& dataset, int axis) {
    const std::string unit = dataset.coordinates.at(axis) ? dataset.coordinates.at(axis)->unit : "";
    return unit.starts_with("degree") ? "degree" : unit;
}

bool haveProportion(const std::string& one, const std::string& other) {
    return one == other || (lengthUnit(one) && lengthUnit(other));
}

/// From one texel's centre to its neighbours', each multiplied by its factor.
Transform stepsOf(const Geometry& geometry, const Real3& factors) {
    return Transform{geometry.direction} * Transform::scaling(geometry.spacing * factors);
}

Transform fractionsToIndices(const Dataset& dataset) {
    return Transform::shift({-0.5, -0.5, -0.5}) * Transform::scaling(dataset.layout.image.size.as<double>());
}

/// The map from fractions to fractions, for two grids that differ only in the order and the direction of
/// their axes.
Transform reorderingBetween(const Geometry& from, const Geometry& to) {
    const Transform rotation = Transform{to.direction}.inverted() * Transform{from.direction};
    const std::array<int, 3> axes = axesUnder(rotation);
    Transform map = Transform::scaling({});
    for (int axis = 0; axis < 3; ++axis) {
        const bool isFlipped = rotation.axes[axes.at(axis)][axis] < 0;
        map.axes[axes.at(axis)][axis] = isFlipped ? -1 : 1;
        map.origin[axis] = isFlipped ? 1 : 0;
    }
    return map;
}

/// Takes a box to the one from -1 to 1.
Transform unitBoxOf(const Real3& low, const Real3& high) {
    return Transform::scaling(Real3{2, 2, 2} / (high - low)) * Transform::shift((low + high) / -2);
}

/// Where a plane is nearest to zero, and the circle of a radius around that.
std::vector<Real3> circleIn(const Cut& cut, double radius, int corners) {
    const Real3 normal = normalised(cut.normal());
    const Real3 across = normalised(cut.across) * radius;
    std::vector<Real3> points(corners);
    for (int corner = 0; corner < corners; ++corner)
        points[corner] = (normal * normal.dot(cut.point)) +
                         Transform::rotation(normal, 2 * std::numbers::pi * corner / corners)(across);
    return points;
}

/// The part of a polygon whose product with `normal` is at most 1.
std::vector<Real3> clipped(const std::vector<Real3>& polygon, const Real3& normal) {
    std::vector<Real3> kept;
    for (std::size_t index = 0; index < polygon.size(); ++index) {
        const Real3& from = polygon[index];
        const Real3& to = polygon[(index + 1) % polygon.size()];
        const double fromBeyond = normal.dot(from) - 1;
        const double toBeyond = normal.dot(to) - 1;
        if (fromBeyond <= 0) kept.push_back(from);
        if ((fromBeyond <= 0) != (toBeyond <= 0))
            kept.push_back(from + ((to - from) * (fromBeyond / (fromBeyond - toBeyond))));
    }
    return kept;
}

}  // namespace

Transform worldOf(const Dataset& dataset) {
    const Geometry geometry = evenGeometry(dataset);
    return Transform::shift(geometry.origin) * stepsOf(geometry, {1, 1, 1}) * fractionsToIndices(dataset);
}

double stretchOf(const Dataset& dataset, int across, int down) {
    const Geometry& geometry = dataset.geometry;
    const auto exaggerationOf = [&](int axis) {
        return dominantAxis(geometry.direction[axis]) == 2 ? geometry.exaggeration : 1;
    };
    const double asked = exaggerationOf(down) / exaggerationOf(across);
    if (geometry.oriented) return asked;
    if (haveProportion(unitAlong(dataset, across), unitAlong(dataset, down)))
        return asked * lengthRatio(unitAlong(dataset, down), unitAlong(dataset, across));
    const Real3 extent = evenGeometry(dataset).spacing * dataset.layout.image.size.as<double>();
    return asked * extent[across] / (2 * extent[down]);
}

Transform sceneOf(const Dataset& dataset) {
    const Geometry& geometry = dataset.geometry;
    const auto signOf = [&](bool up) { return up || geometry.oriented ? 1.0 : -1.0; };
    // The scene's z is up.
    const Transform upright = geometry.standsOnY
                                  ? Transform{{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}}
                                  : Transform::scaling({1, signOf(geometry.yUp), signOf(geometry.zUp)});
    return upright * stepsOf(evenGeometry(dataset), {1, stretchOf(dataset, 0, 1), stretchOf(dataset, 0, 2)}) *
           fractionsToIndices(dataset);
}

Transform sceneOf(const Dataset& dataset, const Index3& size) {
    return sceneOf(dataset) * Transform::scaling(size.as<double>()).inverted();
}

Transform fractionsBetween(const Dataset& from, const Dataset& to) {
    if (relationOf(from, to) == GridRelation::Reordered) return reorderingBetween(from.geometry, to.geometry);
    if ((from.geometry.spacingAssumed || to.geometry.spacingAssumed) &&
        from.layout.image.size == to.layout.image.size)
        return {};
    const double ratio = lengthRatio(from.geometry.unit, to.geometry.unit);
    return worldOf(to).inverted() * Transform::scaling({ratio, ratio, ratio}) * worldOf(from);
}

bool meets(const Dataset& one, const Dataset& other) {
    const Transform map = fractionsBetween(one, other);
    const Real3 middle = map({0.5, 0.5, 0.5});
    for (int axis = 0; axis < 3; ++axis) {
        const double reach =
            std::abs(map.axes.x[axis]) + std::abs(map.axes.y[axis]) + std::abs(map.axes.z[axis]);
        if (std::abs(middle[axis] - 0.5) >= (1 + reach) / 2) return false;
    }
    return true;
}

std::array<int, 3> axesUnder(const Transform& map) {
    const auto alignment = [&](const std::array<int, 3>& axes) {
        return std::abs(map.axes[axes[0]].x * map.axes[axes[1]].y * map.axes[axes[2]].z);
    };
    std::array<int, 3> axes{0, 1, 2};
    std::array<int, 3> best = axes;
    while (std::ranges::next_permutation(axes).found)
        if (alignment(axes) > alignment(best)) best = axes;
    return best;
}

Metric::Metric(const Item& item)
    : m_dataset(item.dataset.get()), m_grid(item.grid), m_countsTexels(m_dataset->geometry.spacingAssumed) {
    const Dataset& dataset = *m_dataset;
    const std::string first = unitAlong(dataset, 0);
    Real3 factors{1, 1, 1};
    for (int axis = 0; axis < 3 && !dataset.geometry.oriented; ++axis) {
        if (dataset.layout.image.size[axis] == 1) continue;
        const std::string own = unitAlong(dataset, axis);
        m_countsTexels = m_countsTexels || own == "degree" || !haveProportion(first, own);
        factors[axis] = lengthRatio(own, first);
    }
    if (!m_countsTexels) m_steps = stepsOf(evenGeometry(dataset), factors);
}

std::string Metric::unit() const {
    if (m_countsTexels) return "texels";
    const SharedCoordinates& listed = m_dataset->coordinates[0];
    return listed ? unitSymbol(listed->unit) : m_dataset->geometry.unit;
}

Real3 Metric::placeOf(const Real3& fraction) const {
    const Real3 place = fraction * m_dataset->layout.image.size.as<double>();
    return m_countsTexels ? m_grid.stored(place, m_dataset->layout.image.size) : m_steps(place);
}

std::vector<Real3> sectionOfBox(const Cut& cut, const Real3& low, const Real3& high) {
    const Transform unit = unitBoxOf(low, high);
    std::vector<Real3> polygon = circleIn(cut.through(unit), 4, 4);
    for (int axis = 0; axis < 3; ++axis)
        for (const double sign : {-1, 1}) polygon = clipped(polygon, Transform().axes[axis] * sign);
    std::ranges::transform(polygon, polygon.begin(), unit.inverted());
    return polygon;
}

std::vector<Real3> sectionOfEllipsoid(const Cut& cut, const Real3& low, const Real3& high) {
    const Transform unit = unitBoxOf(low, high);
    const Cut plane = cut.through(unit);
    const double distance = normalised(plane.normal()).dot(plane.point);
    if (std::abs(distance) >= 1) return {};
    std::vector<Real3> polygon = circleIn(plane, std::sqrt(1 - (distance * distance)), 96);
    std::ranges::transform(polygon, polygon.begin(), unit.inverted());
    return polygon;
}

}  // namespace texelscope
