#pragma once

#include <optional>
#include <string_view>

// Units of time, and products of units such as "m s-1" and "cm/s", in the spellings of UDUNITS.

namespace texelscope {

/// A unit of time, with the symbol and the name that OME gives it.
struct TimeUnit {
    std::string_view symbol;
    std::string_view name;
    double seconds;
};

std::optional<TimeUnit> timeUnitOf(std::string_view spelling);

/// The factor that converts a value from one unit to another. Returns nothing if the units measure different
/// quantities, or if that is not known.
std::optional<double> unitRatio(std::string_view from, std::string_view to);

}  // namespace texelscope
