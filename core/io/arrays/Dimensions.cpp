#include "core/io/arrays/Dimensions.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/Text.h"
#include "core/data/geometry/Units.h"

namespace texelscope {
namespace {

/// A dimension's name in lower case, without the number that tells "time_1" from "time".
std::string plainNameOf(const Dimension& dimension) {
    const std::string name = lowercased(dimension.name);
    const std::size_t last = name.find_last_not_of("0123456789");
    return last != std::string::npos && last > 0 && name[last] == '_' ? name.substr(0, last) : name;
}

/// Scores how much a dimension looks like time, with 0 for not at all. The dimension with the highest score
/// gives the frames.
int likenessToTime(const Dimension& dimension) {
    const std::string& unit = dimension.text("units");
    const std::string name = plainNameOf(dimension);
    if (dimension.text("axis") == "T" || unit.find(" since ") != std::string::npos ||
        dimension.text("standard_name") == "time" || dimension.text("_CoordinateAxisType") == "Time")
        return 3;
    if (isOneOf(dimension.text("axis"), "x y z") || lengthUnit(unit) || isOneOf(name, "x y z")) return 0;
    if (name.starts_with("time") || name.ends_with("time") || isOneOf(name, "t frame frames")) return 2;
    return timeUnitOf(unit) || isOneOf(unit, "week weeks month months year years yr") ||
                   isOneOf(name, "date hour day dayofyear week month season year step")
               ? 1
               : 0;
}

bool growsDownwards(const Dimension& dimension) {
    if (!dimension.text("positive").empty()) return lowercased(dimension.text("positive")) == "down";
    return isOneOf(dimension.text("units"), "hpa pa mb mbar millibar millibars dbar") ||
           dimension.text(screenDirectionAttribute) == "down";
}

/// Which of the world's axes a dimension says that it is.
std::optional<int> worldAxisOf(const Dimension& dimension) {
    const auto letterOf = [](const std::string& word) { return std::optional(word.front() - 'x'); };
    const std::string name = plainNameOf(dimension);
    if (isOneOf(dimension.text("axis"), "x y z")) return letterOf(lowercased(dimension.text("axis")));
    if (isOneOf(dimension.text("units"), "degrees_east degree_east degrees_e degree_e") ||
        isOneOf(name, "lon longitude"))
        return 0;
    if (isOneOf(dimension.text("units"), "degrees_north degree_north degrees_n degree_n") ||
        isOneOf(name, "lat latitude"))
        return 1;
    if (isOneOf(name, "x y z")) return letterOf(name);
    return !dimension.text("positive").empty() || growsDownwards(dimension) ? std::optional(2) : std::nullopt;
}

/// The letters of time, channels and layers, and a space for each other dimension.
std::string lettersBesideSpace(const std::vector<Dimension>& dimensions) {
    std::string letters(dimensions.size(), ' ');
    if (dimensions.size() < 2) return letters;
    if (const auto time = std::ranges::max_element(dimensions, {}, likenessToTime); likenessToTime(*time) > 0)
        letters[time - dimensions.begin()] = 't';
    for (std::size_t axis = 0; axis < dimensions.size(); ++axis) {
        const std::string name = plainNameOf(dimensions[axis]);
        const bool isLayer = likenessToTime(dimensions[axis]) > 0 ||
                             isOneOf(name, "member realization ensemble") ||
                             (name == "layer" && axis == 0 && dimensions.size() > 3);
        char letter = isLayer && dimensions.size() > 2 ? 'b' : ' ';
        if (isOneOf(name, "c channel channels component components rgb rgba band bands")) letter = 'c';
        if (letters[axis] == ' ' && letters.find(letter) == std::string::npos) letters[axis] = letter;
    }
    return letters;
}

/// Converts coordinates to another unit. Lengths along all axes are given in the unit of the first that has
/// coordinates.
SharedCoordinates inUnit(const SharedCoordinates& listed, const std::string& unit) {
    const double ratio = lengthRatio(listed->unit, unit);
    if (ratio == 1) return listed;
    const auto scaled =
        std::make_shared<AxisCoordinates>(AxisCoordinates{listed->name, unit, listed->values});
    for (double& value : scaled->values) value *= ratio;
    return scaled;
}

void placeAlong(Dataset& dataset, int axis, int world, const Dimension& dimension) {
    Geometry& geometry = dataset.geometry;
    if (std::ranges::count(dataset.coordinates, nullptr) == 3)
        geometry.unit = dimension.coordinates->unit.starts_with("degree")
                            ? "degrees"
                            : unitSymbol(dimension.coordinates->unit);
    const std::vector<double>& values =
        (dataset.coordinates.at(axis) = inUnit(dimension.coordinates, geometry.unit))->values;
    if (values.size() > 1)
        geometry.setSpacing(axis, (values.back() - values.front()) / static_cast<double>(values.size() - 1));
    geometry.origin[world] = values.front();
    if (world == 1) geometry.yUp = !growsDownwards(dimension);
    if (world == 2) geometry.zUp = !growsDownwards(dimension);
}

}  // namespace

std::string lettersOf(const std::vector<Dimension>& dimensions) {
    std::string letters = lettersBesideSpace(dimensions);
    // A section of two axes stays a picture, whatever they are called, and is rotated into place.
    const std::string_view space = std::string_view("xyz").substr(0, std::ranges::count(letters, ' '));
    for (std::size_t axis = 0; axis < dimensions.size(); ++axis)
        if (const std::string name = plainNameOf(dimensions[axis]);
            name.size() == 1 && letters[axis] == ' ' && space.find(name) != std::string_view::npos &&
            letters.find(name) == std::string::npos)
            letters[axis] = name.front();
    for (std::size_t axis = dimensions.size(); axis-- > 0;) {
        if (letters[axis] != ' ') continue;
        const std::string_view order =
            axis + 1 == dimensions.size() && dimensions[axis].length <= 4 ? "xyzcbt" : "xyzbtc";
        const std::size_t free = order.find_first_not_of(letters);
        if (free == std::string_view::npos)
            throw BadData(fmt::format("it has {} axes, and the limit is 6.", dimensions.size()));
        letters[axis] = order[free];
    }
    return letters;
}

void applyCoordinates(Dataset& dataset, const std::vector<Dimension>& dimensions) {
    std::array<const Dimension*, 3> along{};
    for (std::size_t index = 0; index < dimensions.size(); ++index) {
        const Dimension& dimension = dimensions[index];
        if (const std::size_t axis = std::string_view("xyz").find(dataset.axes[index]); axis < 3)
            along.at(axis) = &dimension;
        if (dataset.axes[index] != 't' || !dimension.coordinates) continue;
        dataset.frameTimes = dimension.coordinates->values;
        dataset.timeUnit = dimension.coordinates->unit;
        dataset.calendar = dimension.text("calendar");
    }
    // A file may store latitude fastest, or height. Each axis is then rotated to where it belongs.
    std::array world{0, 1, 2};
    for (int axis = 0; axis < 3; ++axis) {
        if (along.at(axis) == nullptr || (!along.at(axis)->coordinates && dataset.axesAssumed)) continue;
        if (const std::optional<int> own = worldAxisOf(*along.at(axis)))
            std::swap(world.at(axis), world.at(std::ranges::find(world, *own) - world.begin()));
    }
    for (int axis = 0; axis < 3; ++axis) {
        (dataset.geometry.direction[axis] = {})[world.at(axis)] = 1;
        if (along.at(axis) != nullptr && along.at(axis)->coordinates)
            placeAlong(dataset, axis, world.at(axis), *along.at(axis));
    }
    for (int axis = 0; axis < 2; ++axis) {
        if (dataset.coordinates.at(axis) || dataset.layout.image.size[axis] == 1) continue;
        dataset.geometry.spacingAssumed = true;
        dataset.geometry.unit.clear();
    }
    dataset.geometry.originAssumed = dataset.geometry.spacingAssumed;
    if (!dataset.coordinates[2]) markSliceStepAssumed(dataset);
}

}  // namespace texelscope
