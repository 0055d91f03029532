#pragma once

#include "core/data/Values.h"
#include "core/data/geometry/Region.h"

#include <array>
#include <string_view>

// Sizes, positions and ranges as users type them, in an option or a field. Every failure is an Error that
// says what was expected.

namespace texelscope {

/// Parses a whole number of zero or more.
std::int64_t parseCount(std::string_view text, std::string_view what);

/// Parses a size such as 512M, 1.5G or 4GiB, in powers of 1024.
std::int64_t parseByteSize(std::string_view text);

/// Parses one to three numbers between commas. Coordinates that are left out take the value `missing`.
Real3 parsePosition(std::string_view text, double missing);
Index3 parseIndices(std::string_view text);

/// Parses columns and rows, such as 32x1. The result's z is 1.
Index3 parseTiles(std::string_view text);

/// Parses one number for all four channels, or two to four between commas. The last one repeats.
std::array<double, 4> parseColour(std::string_view text);

Real3 parseSpacing(std::string_view text);
ValueRange parseRange(std::string_view text);

/// Parses a region. An end that is left out becomes Selection::toTheEnd.
Region parseRegion(std::string_view text);
/// Formats a region as `parseRegion` reads it.
std::string regionText(const Region& region);

}  // namespace texelscope
