#include "core/io/LeftOut.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace texelscope {
namespace {

bool isEven(const std::vector<double>& values) {
    for (std::size_t index = 2; index < values.size(); ++index)
        if (std::abs(values[index] - values[index - 1] - (values[1] - values[0])) >
            1e-3 * std::abs(values[1] - values[0]))
            return false;
    return true;
}

}  // namespace

Warnings leftOut(const Dataset& dataset, std::string_view format, const Keeps& keeps) {
    const Geometry& geometry = dataset.geometry;
    const std::string& firstName = dataset.channelNames.front();
    const bool hasNames =
        dataset.layout.image.channels > 1 && !dataset.isColour && firstName != "0" && firstName != "value";
    const bool unevenSteps = std::ranges::any_of(dataset.coordinates, [&](const SharedCoordinates& listed) {
        return listed && (!isEven(listed->values) ||
                          (unitSymbol(listed->unit) != geometry.unit && !listed->unit.starts_with("degree")));
    });
    std::vector<std::string_view> lost;
    for (const auto& [kept, has, what] :
         {std::tuple(keeps.direction, geometry.oriented || geometry.direction != Geometry().direction,
                     "the orientation"),
          {keeps.origin, geometry.origin != Real3{}, "the origin"},
          {keeps.unit, !geometry.unit.empty(), "the unit of the spacing"},
          {keeps.unevenSteps, unevenSteps, "the coordinates along each axis"},
          {keeps.unevenTimes, !isEven(dataset.frameTimes), "the uneven times of the frames"},
          {keeps.timeUnit, !dataset.timeUnit.empty(), "the unit of time"},
          {keeps.componentAxes, dataset.componentAxes != Dataset().componentAxes,
           "the directions of the vectors' components"},
          {keeps.channelNames, hasNames, "the channels' names"}})
        if (has && !kept) lost.emplace_back(what);
    if (lost.empty()) return {};
    return {fmt::format("Left out, because {} cannot hold it: {}.", format, fmt::join(lost, ", "))};
}

std::optional<double> timeStepOf(const Dataset& dataset) {
    const std::vector<double>& times = dataset.frameTimes;
    if (times.size() < 2) return std::nullopt;
    return (times.back() - times.front()) / static_cast<double>(times.size() - 1);
}

}  // namespace texelscope
