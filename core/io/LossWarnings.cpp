#include "core/io/LossWarnings.h"

#include "core/base/Text.h"
#include "core/data/FileHeader.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace texelscope {
namespace {

/// Whether the channels have other names than those that any file of their kind would give them.
bool hasOwnChannelNames(const Dataset& dataset) {
    const std::vector<std::string>& names = dataset.channelNames;
    if (names.size() < 2 || isPlainRgb(dataset) || (dataset.isColour && names.size() == 2)) return false;
    for (std::size_t channel = 0; channel < names.size(); ++channel)
        if (names[channel] != std::to_string(channel) && names[channel] != "value") return true;
    return false;
}

bool hasUnusualCalendar(const Dataset& dataset) {
    return !dataset.calendar.empty() && dataset.calendar != "standard" &&
           !dataset.calendar.ends_with("gregorian");
}

std::vector<std::string> fieldsLeftOut(const Encoding& encoding, std::vector<std::string> kept) {
    // The encoding's own members say the same as these fields, and their losses are named by themselves.
    kept.emplace_back("chromaticities");
    if (encoding.srgb || encoding.linearLight) kept.insert(kept.end(), {"sRGB", "gamma"});
    std::ranges::sort(kept);
    std::vector<std::string> lost;
    for (const HeaderField& field : encoding.fields)
        if (!std::ranges::binary_search(kept, field.name)) lost.push_back(field.name);
    return lost;
}

}  // namespace

bool isPlainRgb(const Dataset& dataset) {
    using Names = std::vector<std::string>;
    const Names& names = dataset.channelNames;
    return dataset.isColour && (names == Names{"R", "G", "B"} || names == Names{"R", "G", "B", "A"});
}

bool isComplex(const Dataset& dataset) {
    return dataset.channelNames == std::vector<std::string>{"real", "imaginary"};
}

bool isEven(const std::vector<double>& values) {
    for (std::size_t index = 2; index < values.size(); ++index)
        if (std::abs(values[index] - values[index - 1] - (values[1] - values[0])) >
            1e-3 * std::abs(values[1] - values[0]))
            return false;
    return true;
}

Warnings lossWarnings(const Dataset& dataset, std::string_view format, const Keeps& keeps,
                      const std::vector<std::string>& alsoLost) {
    const Encoding& encoding = dataset.encoding;
    const Geometry& geometry = dataset.geometry;
    const bool unevenSteps = std::ranges::any_of(dataset.coordinates, [&](const SharedCoordinates& listed) {
        return listed && (!isEven(listed->values) ||
                          (unitSymbol(listed->unit) != geometry.unit && !listed->unit.starts_with("degree")));
    });
    std::vector<std::string> lost = alsoLost;
    for (const auto& [kept, has, what] :
         {std::tuple(keeps.direction, geometry.oriented || geometry.direction != Geometry().direction,
                     "the orientation"),
          {keeps.origin, geometry.origin != Real3{}, "the origin"},
          {keeps.unit, !geometry.unit.empty(), "the unit of the spacing"},
          {keeps.unevenSteps, unevenSteps, "the coordinates along each axis"},
          {keeps.unevenTimes, !isEven(dataset.frameTimes), "the uneven times of the frames"},
          {keeps.timeUnit, !dataset.timeUnit.empty(), "the unit of time"},
          {keeps.singleTime, dataset.frameTimes.size() == 1, "the time of the frame"},
          {keeps.calendar, hasUnusualCalendar(dataset), "the calendar"},
          {keeps.componentAxes,
           dataset.layout.image.channels > 1 && dataset.componentAxes != Dataset().componentAxes,
           "the directions of the vectors' components"},
          {keeps.channelNames, hasOwnChannelNames(dataset), "the channels' names"},
          {keeps.valueUnit, !dataset.valueUnit.empty(), "the unit of the values"},
          {keeps.srgb, encoding.srgb, "the sRGB flag"},
          {keeps.primaries, encoding.primaries.has_value(), "the chromaticities"},
          {keeps.premultiplied, encoding.premultiplied && dataset.isColour,
           "the mark that alpha is premultiplied"}})
        if (has && !kept) lost.emplace_back(what);
    if (dataset.fileHeader && !keeps.fileHeader)
        lost.insert(lost.end(), dataset.fileHeader->subjects.begin(), dataset.fileHeader->subjects.end());
    if (const std::vector<std::string> fields = fieldsLeftOut(encoding, keeps.fields); !fields.empty())
        lost.push_back("the header's " + listOfNames(fields));
    if (lost.empty()) return {};
    return {{WarningKind::Lost,
             fmt::format("Left out, because {} cannot hold it: {}.", format, fmt::join(lost, ", "))}};
}

void addOutdated(Warnings& warnings, const std::vector<std::string>& subjects) {
    if (!subjects.empty())
        warnings.push_back(
            {WarningKind::Lost,
             fmt::format("Left out, because it is not true of the result: {}.", fmt::join(subjects, ", "))});
}

std::vector<std::string> guessedStepOf(const Dataset& dataset) {
    if (!dataset.geometry.sliceStepAssumed || dataset.layout.image.size.z == 1) return {};
    return {"the mark that the step between slices is a guess"};
}

std::optional<double> timeStepOf(const Dataset& dataset) {
    const std::vector<double>& times = dataset.frameTimes;
    if (times.size() < 2) return std::nullopt;
    return (times.back() - times.front()) / static_cast<double>(times.size() - 1);
}

}  // namespace texelscope
