#pragma once

#include <optional>
#include <string_view>

namespace texelscope {

/// Whether a table cell is empty, or has one of the words that programs write for no value, such as NA or
/// #DIV/0!.
bool marksNoValue(std::string_view cell);

/// A table cell's number, and what its spelling says about the decimal sign of its table.
struct CellNumber {
    /// Parses a table cell. A mark for no value gives NaN, and any other word gives nothing.
    static std::optional<CellNumber> of(std::string_view cell);

    /// The cell's number. If `isAmbiguous`, this is the reading that takes `sign` as the decimal sign.
    double value = 0;
    /// The decimal sign: a point, a comma, or 0 if the number does not show which one its table uses.
    char sign = 0;
    /// Whether the sign has three digits after it, as in 1,250, so it may also separate thousands.
    bool isAmbiguous = false;
};

/// A date, a time of day, or both, as in ISO 8601.
struct CellTime {
    static std::optional<CellTime> of(std::string_view cell);

    /// The seconds since 1970 in UTC, or since midnight if the cell has no date.
    double seconds = 0;
    bool hasDate = false;
};

}  // namespace texelscope
