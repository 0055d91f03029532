#include "core/scene/items/Measurement.h"

#include "core/base/Text.h"
#include "core/scene/items/Item.h"
#include "core/scene/items/Space.h"

#include <fmt/format.h>
#include <numbers>
#include <ranges>

namespace texelscope {
namespace {

/// How many even texels the texels of an area amount to.
double evenTexelsIn(const Area& area) {
    const auto widthOf = [&](int axis, std::int64_t begin, std::int64_t end) {
        return area.uneven.even(axis, static_cast<double>(end)) -
               area.uneven.even(axis, static_cast<double>(begin));
    };
    const auto& [low, high] = area.box;
    double sum = 0;
    for (std::int64_t z = low.z; z < high.z; ++z)
        for (std::int64_t y = low.y; y < high.y; ++y) {
            // The texels of a row that are inside lie in one run, around the one nearest to the centre.
            const auto isInside = [&](std::int64_t x) { return area.contains({x, y, z}); };
            const auto isBefore = [&](std::int64_t x) {
                return area.uneven.even(0, static_cast<double>(x) + 0.5) < area.centre.x;
            };
            const auto row = std::views::iota(low.x, high.x);
            const auto begin = std::ranges::partition_point(
                row, [&](std::int64_t x) { return isBefore(x) && !isInside(x); });
            const auto end =
                std::ranges::partition_point(row, [&](std::int64_t x) { return isBefore(x) || isInside(x); });
            sum += widthOf(0, *begin, *end) * widthOf(1, y, y + 1) * widthOf(2, z, z + 1);
        }
    return sum;
}

/// The world is reached and left by inexact arithmetic, which must not turn a length of 7 into 6.999….
double withoutNoise(double number) {
    return toNumber<double>(fmt::format("{:.13g}", number)).value_or(number);
}

}  // namespace

std::vector<Real3> fractionsOf(const Item& item, const Measurement& measurement) {
    std::vector<Real3> fractions = measurement.points;
    for (Real3& point : fractions) point = item.fractionAt(point);
    return fractions;
}

std::vector<Real3> pointsAt(const Item& item, std::vector<Real3> fractions) {
    std::ranges::transform(fractions, fractions.begin(), worldOf(*item.dataset));
    return fractions;
}

void moveMeasurements(Measurements& measurements, const Transform& map) {
    for (Measurement& measurement : measurements)
        std::ranges::transform(measurement.points, measurement.points.begin(), map);
}

bool liesOutside(const Item& item, const Measurement& region) {
    const std::vector<Real3> corners = fractionsOf(item, region);
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::minmax(corners.front()[axis], corners.back()[axis]);
        const double slack = 1e-3 / static_cast<double>(item.fullSize()[axis]);
        if (high < -slack || low > 1 + slack || (high - low > slack && (high < slack || low > 1 - slack)))
            return true;
    }
    return false;
}

Area areaOf(const Item& item, const Measurement& region) {
    const std::vector<Real3> corners = fractionsOf(item, region);
    const Region box = item.texelsBetween(corners.front(), corners.back());
    if (region.kind != Measurement::Kind::Ellipsoid) return {box};
    // An ellipsoid keeps its shape where the image has lost a part of it.
    Region whole = box;
    const Real3 from = item.positionOf(corners.front());
    const Real3 to = item.positionOf(corners.back());
    for (int axis = 0; axis < 3; ++axis) {
        whole.begin[axis] =
            std::min<std::int64_t>(box.begin[axis], std::llround(std::min(from[axis], to[axis])));
        whole.end[axis] = std::max<std::int64_t>(box.end[axis], std::llround(std::max(from[axis], to[axis])));
    }
    return Area::ellipsoidIn(whole, item.grid.axesAt(item.size())).within(box);
}

Region regionInFile(const Item& item, const Region& shown) {
    const Item file{.dataset = item.original, .grid = UnevenGrid(*item.original), .view = item.view};
    const Transform map = fractionsBetween(*item.dataset, *item.original);
    return file.texelsBetween(map(item.fractionOf(shown.begin.as<double>())),
                              map(item.fractionOf(shown.end.as<double>())));
}

double lengthOf(const Item& item, const Measurement& ruler) {
    const Metric metric(item);
    const std::vector<Real3> ends = fractionsOf(item, ruler);
    return withoutNoise(lengthOf(metric.placeOf(ends.back()) - metric.placeOf(ends.front())));
}

double degreesOf(const Item& item, const Measurement& angle) {
    const Metric metric(item);
    const std::vector<Real3> fractions = fractionsOf(item, angle);
    const Real3 vertex = metric.placeOf(fractions.at(1));
    const Real3 one = metric.placeOf(fractions.front()) - vertex;
    const Real3 other = metric.placeOf(fractions.back()) - vertex;
    return 180 / std::numbers::pi * (std::atan2(lengthOf(one.cross(other)), one.dot(other)));
}

double volumeOf(const Item& item, const Measurement& region, std::int64_t texels) {
    const auto [x, y, z] = sidesOf(item, region);
    const double ofBox = item.isVolume() ? std::abs(x.cross(y).dot(z)) : lengthOf(x.cross(y));
    const Area area = areaOf(item, region);
    if (area.uneven.isEven() || Metric(item).countsTexels())
        return ofBox / static_cast<double>(area.box.texels()) * static_cast<double>(texels);
    const Real3 sides = item.evenOf(area.box.end.as<double>()) - item.evenOf(area.box.begin.as<double>());
    return ofBox / sides.product() * evenTexelsIn(area);
}

Vector3<Real3> sidesOf(const Item& item, const Measurement& region) {
    const Metric metric(item);
    const Region box = areaOf(item, region).box;
    const auto placeOf = [&](const Index3& corner) {
        return metric.placeOf(item.fractionOf(corner.as<double>()));
    };
    Vector3<Real3> sides;
    for (int axis = 0; axis < 3; ++axis) {
        Index3 corner = box.begin;
        corner[axis] = box.end[axis];
        sides[axis] = placeOf(corner) - placeOf(box.begin);
    }
    return sides;
}

}  // namespace texelscope
