#include "ui/models/Space.h"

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

Transform sharesToIndices(const Dataset& dataset) {
    return Transform::shift({-0.5, -0.5, -0.5}) * Transform::scaling(dataset.layout.image.size.as<double>());
}

Transform worldOf(const Dataset& dataset) {
    return Transform::shift(dataset.geometry.origin) * stepsOf(dataset.geometry, {1, 1, 1}) *
           sharesToIndices(dataset);
}

/// Takes an index to the one that it would have if the listed coordinates were evenly spaced.
double evenIndex(const Dataset& dataset, int axis, double index) {
    const SharedCoordinates& listed = dataset.coordinates.at(axis);
    if (!listed || listed->values.size() < 2) return index;
    const std::vector<double>& values = listed->values;
    const auto cell = std::clamp<std::int64_t>(std::llround(std::floor(index)), 0, std::ssize(values) - 2);
    const double value = std::lerp(values[cell], values[cell + 1], index - static_cast<double>(cell));
    const auto& direction = dataset.geometry.direction;
    const Real3 normal = normalised(direction[(axis + 1) % 3].cross(direction[(axis + 2) % 3]));
    const double step = dataset.geometry.spacing[axis] * direction[axis].dot(normal);
    return (value - values.front()) / std::copysign(step, values.back() - values.front());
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

double stretchOf(const Dataset& dataset, int across, int down) {
    const Geometry& geometry = dataset.geometry;
    const auto exaggerationOf = [&](int axis) {
        return dominantAxis(geometry.direction[axis]) == 2 ? geometry.exaggeration : 1;
    };
    const double asked = exaggerationOf(down) / exaggerationOf(across);
    if (geometry.oriented) return asked;
    if (haveProportion(unitAlong(dataset, across), unitAlong(dataset, down)))
        return asked * lengthRatio(unitAlong(dataset, down), unitAlong(dataset, across));
    const Real3 extent = geometry.spacing * dataset.layout.image.size.as<double>();
    return asked * extent[across] / (2 * extent[down]);
}

Transform sceneOf(const Dataset& dataset) {
    const Geometry& geometry = dataset.geometry;
    const auto signOf = [&](bool up) { return up || geometry.oriented ? 1.0 : -1.0; };
    return Transform::scaling({1, signOf(geometry.yUp), signOf(geometry.zUp)}) *
           stepsOf(geometry, {1, stretchOf(dataset, 0, 1), stretchOf(dataset, 0, 2)}) *
           sharesToIndices(dataset);
}

Transform sceneOf(const Dataset& dataset, const Index3& size) {
    return sceneOf(dataset) * Transform::scaling(size.as<double>()).inverted();
}

Transform sharesBetween(const Dataset& from, const Dataset& to) {
    if ((from.geometry.spacingAssumed || to.geometry.spacingAssumed) &&
        from.layout.image.size == to.layout.image.size)
        return {};
    const double ratio = lengthRatio(from.geometry.unit, to.geometry.unit);
    return worldOf(to).inverted() * Transform::scaling({ratio, ratio, ratio}) * worldOf(from);
}

Metric::Metric(const Dataset& dataset)
    : m_dataset(&dataset), m_countsTexels(dataset.geometry.spacingAssumed) {
    const std::string first = unitAlong(dataset, 0);
    Real3 factors{1, 1, 1};
    for (int axis = 0; axis < 3 && !dataset.geometry.oriented; ++axis) {
        if (dataset.layout.image.size[axis] == 1) continue;
        const std::string own = unitAlong(dataset, axis);
        m_countsTexels = m_countsTexels || own == "degree" || !haveProportion(first, own);
        factors[axis] = lengthRatio(own, first);
    }
    if (!m_countsTexels) m_steps = stepsOf(dataset.geometry, factors);
}

std::string Metric::unit() const {
    if (m_countsTexels) return "texels";
    const SharedCoordinates& listed = m_dataset->coordinates[0];
    return listed ? unitSymbol(listed->unit) : m_dataset->geometry.unit;
}

Real3 Metric::placeOf(const Real3& share) const {
    Real3 index = sharesToIndices(*m_dataset)(share);
    for (int axis = 0; axis < 3 && !m_countsTexels; ++axis)
        index[axis] = evenIndex(*m_dataset, axis, index[axis]);
    return m_steps(index);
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
