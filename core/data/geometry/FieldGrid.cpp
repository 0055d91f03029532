#include "core/data/geometry/FieldGrid.h"

#include "core/data/geometry/UnevenGrid.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace texelscope {
namespace {

constexpr double earthRadius = 6'371'000;
constexpr double radiansPerDegree = std::numbers::pi / 180;

/// An axis's coordinates, as they are listed or else evenly spaced.
AxisCoordinates coordinatesAlong(const Dataset& field, int axis, std::int64_t length) {
    const SharedCoordinates& listed = field.coordinates.at(axis);
    const Geometry& geometry = field.geometry;
    if (listed && std::ssize(listed->values) == length && !geometry.oriented) return *listed;
    const int world = dominantAxis(geometry.direction[axis]);
    AxisCoordinates even{std::string(1, "xyz"[axis]),
                         listed && !geometry.oriented ? listed->unit : geometry.unit};
    if (world == 2 && even.unit.starts_with("degree")) even.unit = "an unknown unit";
    const double scale = static_cast<double>(field.layout.image.size[axis]) / static_cast<double>(length);
    const double step = std::copysign(geometry.spacing[axis], geometry.direction[axis][world]);
    for (std::int64_t index = 0; index < length; ++index) {
        double steps = ((static_cast<double>(index) + 0.5) * scale) - 0.5;
        if (listed && geometry.oriented && scale == 1)
            steps = (field.worldPositionOf({0, 0, index}) - geometry.origin).dot(geometry.direction.z) /
                    geometry.spacing.z;
        even.values.push_back(geometry.origin[world] + (steps * step));
    }
    return even;
}

/// Removes the jumps where a longitude passes from 180 to -180, or from 360 to 0.
void unwrapDegrees(std::vector<double>& values) {
    for (std::size_t index = 1; index < values.size(); ++index)
        values[index] = values[index - 1] + std::remainder(values[index] - values[index - 1], 360);
}

/// The unit vectors of the index axes, in the frame of the components, whose third points up on a map.
Transform axesAmongComponents(const Dataset& field) {
    const Geometry& geometry = field.geometry;
    const double up = geometry.yUp && !geometry.zUp && field.coordinates[2] ? -1 : 1;
    return Transform{field.componentAxes}.inverted() * Transform::scaling({1, 1, up}) *
           Transform{geometry.direction};
}

}  // namespace

bool canBeField(const Dataset& dataset) {
    const std::int64_t channels = dataset.layout.image.channels;
    return channels == 2 || channels == 3;
}

bool isField(const Dataset& dataset) {
    const ImageShape& image = dataset.layout.image;
    return canBeField(dataset) && !dataset.isColour && dataset.channelDisplays.empty() &&
           dataset.encoding.name.empty() && dataset.channelNames.front() != "real" &&
           traitsOf(dataset.valueType()).kind != ScalarKind::Unsigned && image.size.y * image.size.z > 1;
}

FieldGrid::FieldGrid(const Dataset& field, const Index3& size) {
    const Transform axes = axesAmongComponents(field);
    m_view.size = size.as<int>();
    m_view.toAxes = axes.inverted();
    m_view.roughToAxes = m_view.toAxes.as<float>();
    std::array<AxisCoordinates, 3> along;
    for (int axis = 0; axis < 3; ++axis) {
        along.at(axis) = coordinatesAlong(field, axis, size[axis]);
        const int world = dominantAxis(field.geometry.direction[axis]);
        if (along.at(axis).unit.starts_with("degree"))
            (world == 0 ? m_view.longitude : m_view.latitude) = axis;
    }
    const bool isSphere = m_view.longitude >= 0 && m_view.latitude >= 0;
    if (!isSphere) m_view.longitude = m_view.latitude = -1;
    m_unit = isSphere ? "m" : unitSymbol(along[0].unit);
    for (int axis = 0; axis < 3; ++axis) {
        const double upward = std::abs(axes.axes[axis].z);
        const bool isNeeded = size[axis] > 1 && (field.layout.image.channels > 2 || upward < 1);
        const bool isGuessed = axis == 2 && field.geometry.sliceStepAssumed;
        addAxis(axis, along.at(axis), along[0].unit, upward, isNeeded && !isGuessed);
        if (isNeeded && isGuessed)
            m_obstacle =
                "its file does not give the distance between its slices. Give that with --spacing, or use "
                "the two horizontal components alone.";
    }
    const UnevenGrid grid(field);
    const UnevenAxes uneven = grid.axesAt(size);
    m_view.isUneven = !uneven.isEven();
    auto line = m_lines.begin();
    for (int axis = 0; axis < 3; ++axis)
        for (std::int64_t index = 0; index < size[axis]; ++index) {
            const double centre = static_cast<double>(index) + 0.5;
            (line++)->evenShift = static_cast<float>(uneven.even(axis, centre) - centre);
        }
}

void FieldGrid::addAxis(int axis, AxisCoordinates along, const std::string& unitOfX, double upward,
                        bool isNeeded) {
    auto& [name, unit, values] = along;
    const bool isAngle = axis == m_view.longitude || axis == m_view.latitude;
    const bool isKnown = isAngle || (lengthUnit(unit) && lengthUnit(m_unit)) ||
                         (unit == unitOfX && !unit.starts_with("degree"));
    if (isAngle) unwrapDegrees(values);
    const double factor = isAngle ? radiansPerDegree * earthRadius : lengthRatio(unit, m_unit);
    std::vector<double> distances(values.size());
    for (std::size_t index = 0; index < values.size(); ++index)
        distances[index] =
            (values[index] - values.front()) * std::copysign(factor, values.back() - values.front());
    const bool isInOrder = std::ranges::adjacent_find(distances, std::greater_equal()) == distances.end();
    if (isNeeded && !isKnown)
        m_obstacle = fmt::format("its axis \"{}\" is in {}, which gives no true distance.{}", name,
                                 unit.empty() ? "no unit" : unit,
                                 upward == 1 ? " Use the two horizontal components alone." : "");
    else if (isNeeded && !isInOrder)
        m_obstacle = fmt::format("the coordinates of its axis \"{}\" are not in order.", name);
    if (!isNeeded || !isKnown || !isInOrder) std::ranges::fill(distances, 0);
    addLines(distances, axis == m_view.latitude ? values : std::vector<double>());
}

void FieldGrid::addLines(const std::vector<double>& distances, const std::vector<double>& latitudes) {
    for (std::size_t index = 0; index < distances.size(); ++index) {
        GridLine& line = m_lines.emplace_back();
        const double before = index > 0 ? distances[index] - distances[index - 1] : 0;
        const double after = index + 1 < distances.size() ? distances[index + 1] - distances[index] : 0;
        if (before > 0 && after > 0)
            line.weights = {-after / (before * (before + after)), (after - before) / (before * after),
                            before / (after * (before + after))};
        else if (before + after > 0)
            line.weights = (after > 0 ? Real3{0, -1, 1} : Real3{-1, 1, 0}) / (before + after);
        // Between equal steps the middle texel has no weight, and rounding must not give it one.
        if (std::abs(after - before) < 1e-12 * after) line.weights.y = 0;
        if (before + after > 0) line.texelsPerUnit = static_cast<float>(1 / (after > 0 ? after : before));
        line.narrow.weights = line.weights.as<float>();
        if (latitudes.empty()) continue;
        const double angle = latitudes[index] * radiansPerDegree;
        line.roughCosine = static_cast<float>(std::cos(angle));
        // East and north have no meaning at a pole.
        line.cosine = std::abs(latitudes[index]) < 89.9999 ? std::cos(angle) : std::nan("");
        line.curvature = std::sin(angle) / line.cosine / earthRadius;
        line.narrow.cosine = static_cast<float>(line.cosine);
        line.narrow.curvature = static_cast<float>(line.curvature);
    }
}

FieldGrid FieldGrid::part(const Region& box) const {
    FieldGrid grid = *this;
    grid.m_view.size = box.size().as<int>();
    grid.m_lines.clear();
    for (int axis = 0; axis < 3; ++axis)
        for (std::int64_t index = box.begin[axis]; index < box.end[axis]; ++index)
            grid.m_lines.push_back(view().line(axis, static_cast<int>(index)));
    return grid;
}

GridView FieldGrid::view(const GridLine* lines) const {
    GridView view = m_view;
    view.lines = lines;
    return view;
}

}  // namespace texelscope
