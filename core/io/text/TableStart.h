#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace texelscope {

/// Takes the first row off a text, and gives its cells without their quotes and padding. A quoted cell may
/// hold delimiters and line ends (RFC 4180). A space as the delimiter stands for any run of white space.
std::vector<std::string_view> takeRow(std::string_view& text, char delimiter);

/// Whether a row that begins with `cell` is a remark. A spreadsheet's errors begin with # too.
bool startsRemark(std::string_view cell);

/// What a table's first lines say about its rows.
struct TableStart {
    /// Analyses the first lines of a text. Returns nothing if the text is not a table.
    static std::optional<TableStart> find(std::string_view text);

    char delimiter = ' ';
    /// The name of each column. The names are empty if there is no heading.
    std::vector<std::string> names;
    /// The cells of a row of units below the names, if there is one.
    std::vector<std::string> units;
    /// The columns of x, y, z and time. The last two may be missing.
    std::array<std::optional<std::size_t>, 4> axes{0, 1, 2};
    /// The text from the first row on, and the number of its first line.
    std::string_view rows;
    std::int64_t line = 1;
};

}  // namespace texelscope
