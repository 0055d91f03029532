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

/// An axis's listed coordinates, or null for an axis that has only a spacing.
using SharedCoordinates = std::shared_ptr<const AxisCoordinates>;

/// A unit of length, by any of its usual spellings.
struct LengthUnit {
    std::string_view symbol;
    std::string_view name;
    double millimetres;
};

std::optional<LengthUnit> lengthUnit(std::string_view spelling);

/// The factor that converts a length from one unit to another. Returns 1 unless both units are known.
double lengthRatio(std::string_view from, std::string_view to);

/// The symbol of a unit of length. Any other unit is returned unchanged.
std::string unitSymbol(std::string_view spelling);

/// The unit of times that are the numbers of a render's frames.
inline constexpr std::string_view frameNumberUnit = "frame";

/// Formats a time for display. A time in "hours since 1900-01-01", or the like, becomes a date if its
/// calendar is the usual one, "noleap", "all_leap" or "360_day".
std::string timeText(double time, std::string_view unit, std::string_view calendar);

}  // namespace texelscope
