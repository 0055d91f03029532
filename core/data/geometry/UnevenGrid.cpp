#include "core/data/geometry/UnevenGrid.h"

#include <algorithm>
#include <cmath>

#include "core/data/Dataset.h"
#include "core/data/geometry/Affine.h"

namespace texelscope {

namespace {

/// The coordinates listed along an axis. Returns none unless the axis has several texels, each with a
/// coordinate.
std::span<const double> listedAlong(const Dataset& dataset, int axis) {
    const SharedCoordinates& listed = dataset.coordinates.at(axis);
    const std::int64_t length = dataset.layout.image.size[axis];
    if (!listed || length < 2 || std::ssize(listed->values) != length) return {};
    return listed->values;
}

/// The outer edges of the first and the last texel.
std::pair<double, double> outerEdgesOf(std::span<const double> values) {
    return {values.front() - ((values[1] - values.front()) / 2),
            values.back() + ((values.back() - values[values.size() - 2]) / 2)};
}

/// The even positions of the texels' centres. Returns none for an axis that counts as even.
std::vector<double> unevenCentresOf(std::span<const double> values) {
    if (values.empty()) return {};
    const auto [low, high] = outerEdgesOf(values);
    std::vector<double> centres;
    centres.reserve(values.size());
    double largestShift = 0;
    for (const double value : values) {
        const double centre = (value - low) / (high - low) * static_cast<double>(values.size());
        const bool follows =
            centres.empty() || static_cast<float>(centre) > static_cast<float>(centres.back());
        if (!follows) return {};
        largestShift = std::max(largestShift, std::abs(centre - 0.5 - static_cast<double>(centres.size())));
        centres.push_back(centre);
    }
    return largestShift > 0.01 ? centres : std::vector<double>();
}

}  // namespace

Geometry evenGeometry(const Dataset& dataset) {
    Geometry geometry = dataset.geometry;
    for (int axis = 0; axis < 3; ++axis) {
        const std::span<const double> values = listedAlong(dataset, axis);
        if (values.empty()) continue;
        // A scan lists its slices along their normal, and other data lists a coordinate of the world.
        const Vector3<Real3>& direction = geometry.direction;
        const Real3 measured = geometry.oriented
                                   ? normalised(direction[(axis + 1) % 3].cross(direction[(axis + 2) % 3]))
                                   : Transform().axes[dominantAxis(direction[axis])];
        const double slope = direction[axis].dot(measured);
        const auto [low, high] = outerEdgesOf(values);
        const auto count = static_cast<double>(values.size());
        const double spacing = (high - low) / slope / count;
        const double shift = ((low - geometry.origin.dot(measured)) / slope) + (spacing / 2);
        const double change = std::abs(shift) + (std::abs(spacing - geometry.spacing[axis]) * count);
        if (!std::isnormal(spacing) || spacing < 0 || change < spacing / 1000) continue;
        geometry.origin = geometry.origin + (direction[axis] * shift);
        geometry.spacing[axis] = spacing;
    }
    return geometry;
}

UnevenGrid::UnevenGrid(const Dataset& dataset) {
    Tables tables;
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<double> centres = unevenCentresOf(listedAlong(dataset, axis));
        m_exact.firsts[axis] = static_cast<int>(tables.exact.size());
        m_exact.counts[axis] = static_cast<int>(centres.size());
        tables.exact.insert(tables.exact.end(), centres.begin(), centres.end());
        for (std::size_t index = 1; index < centres.size(); ++index)
            m_crowding[axis] = std::max(m_crowding[axis], 1 / (centres[index] - centres[index - 1]));
    }
    if (tables.exact.empty()) return;
    tables.rough.resize(tables.exact.size());
    std::ranges::transform(tables.exact, tables.rough.begin(),
                           [](double centre) { return static_cast<float>(centre); });
    m_tables = std::make_shared<const Tables>(std::move(tables));
    m_exact.centres = m_tables->exact.data();
    m_exact.tableLength = static_cast<int>(m_tables->exact.size());
}

UnevenAxesOf<double> UnevenGrid::exactAt(const Index3& size) const {
    UnevenAxesOf<double> axes = m_exact;
    for (int axis = 0; axis < 3; ++axis)
        if (isUneven(axis))
            axes.evenScale[axis] = axes.storedScale[axis] =
                static_cast<double>(size[axis]) / axes.counts[axis];
    return axes;
}

UnevenAxes UnevenGrid::axesAt(const Index3& size) const {
    if (!m_tables) return {};
    UnevenAxes axes{m_tables->rough.data(), m_exact.tableLength, m_exact.firsts, m_exact.counts};
    axes.scale(exactAt(size).evenScale.as<float>());
    return axes;
}

}  // namespace texelscope
