#pragma once

#include "core/data/Values.h"
#include "core/data/geometry/Region.h"

#include <array>
#include <string_view>

// Sizes, positions and ranges as users type them, in an option or a field. Every failure is an Error that
// says what was expected.

namespace texelscope {

/// Zero or more.
std::int64_t parseCount(std::string_view text, std::string_view what);

/// Such as 512M, 1.5G or 4GiB, in powers of 1024.
std::int64_t parseByteSize(std::string_view text);

/// One to three numbers between commas. Those left out are `missing`.
Real3 parsePosition(std::string_view text, double missing);
Index3 parseIndices(std::string_view text);

/// Such as 32x1, with 1 for z.
Index3 parseTiles(std::string_view text);

/// One number for all four channels, or two to four between commas. The last one repeats.
std::array<double, 4> parseColour(std::string_view text);

Real3 parseSpacing(std::string_view text);
ValueRange parseRange(std::string_view text);

/// An end that is left out is Selection::toTheEnd.
Region parseRegion(std::string_view text);
/// What that reads back.
std::string regionText(const Region& region);

}  // namespace texelscope
