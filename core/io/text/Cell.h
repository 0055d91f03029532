#pragma once

#include <optional>
#include <string_view>

namespace texelscope {

/// Whether a cell is empty, or has one of the words that programs write for no value, such as NA or #DIV/0!.
bool marksNoValue(std::string_view cell);

/// A cell's number, and what its spelling says about the decimal sign of its table.
struct CellNumber {
    /// A cell that marks no value is NaN. Nothing for any other word.
    static std::optional<CellNumber> of(std::string_view cell);

    /// If `isAmbiguous`, the number that it is with `sign` as its decimal sign.
    double value = 0;
    /// A point or a comma. 0 for a number that does not show which its table uses.
    char sign = 0;
    /// The sign has three digits after it, as in 1,250, so it may also separate thousands.
    bool isAmbiguous = false;
};

/// A date, a time of day, or both, as in ISO 8601.
struct CellTime {
    static std::optional<CellTime> of(std::string_view cell);

    /// Since 1970 in UTC, or since midnight if it has no date.
    double seconds = 0;
    bool hasDate = false;
};

}  // namespace texelscope
