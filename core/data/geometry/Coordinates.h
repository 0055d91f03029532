#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace texelscope {

/// Where each texel lies along one axis, as the file lists it. The steps need not be even.
struct AxisCoordinates {
    std::string name;
    std::string unit;
    std::vector<double> values;
};

/// Null for an axis that has only its spacing.
using SharedCoordinates = std::shared_ptr<const AxisCoordinates>;

/// A unit of length, by any of its usual spellings.
struct LengthUnit {
    std::string_view symbol;
    std::string_view name;
    double millimetres;
};

std::optional<LengthUnit> lengthUnit(std::string_view spelling);

/// What a length in one unit is multiplied by to be in another. 1 unless both are known.
double lengthRatio(std::string_view from, std::string_view to);

/// The symbol of a length, and any other unit as it is.
std::string unitSymbol(std::string_view spelling);

/// A time for people. One in "hours since 1900-01-01", or the like, becomes a date if its calendar is the
/// usual one, "noleap", "all_leap" or "360_day".
std::string timeText(double time, std::string_view unit, std::string_view calendar);

}  // namespace texelscope
