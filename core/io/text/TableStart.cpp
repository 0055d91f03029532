#include "core/io/text/TableStart.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/Text.h"
#include "core/io/text/Cell.h"
#include "core/io/text/NumberText.h"
#include "core/io/text/TextHeader.h"

namespace texelscope {
namespace {

/// The length of the quoted cell that a text begins with, with both of its quotes. Returns 0 if the text
/// begins with none.
std::size_t quotedLength(std::string_view text) {
    if (!text.starts_with('"')) return 0;
    std::size_t close = text.find('"', 1);
    while (close != std::string_view::npos && text.substr(close).starts_with("\"\""))
        close = text.find('"', close + 2);
    return close == std::string_view::npos ? 0 : close + 1;
}

/// The name in a cell, on one line, with each doubled quote made single.
std::string nameInCell(std::string_view cell) {
    std::string name;
    for (const std::string_view word : splitWords(cell, "\r\n"))
        name.append(name.empty() ? "" : " ").append(word);
    name.erase(
        std::ranges::unique(name, [](char one, char other) { return one == '"' && other == '"'; }).begin(),
        name.end());
    return name;
}

/// Names the columns from a heading, and returns whether it names x and y. `endsEmpty` says that the first
/// row's last cell is empty.
bool nameColumns(TableStart& start, std::string_view heading, bool endsEmpty) {
    heading = trimmed(heading, "\r\n");
    if (heading.find_first_of("#%") == 0 && !heading.substr(1).starts_with(start.delimiter))
        heading = trimmed(heading, "#% \t");
    std::vector<std::string_view> names = takeRow(heading, start.delimiter);
    while (names.size() > start.names.size() && names.back().empty()) names.pop_back();
    // A delimiter may end the rows and not the heading, and R gives its column of row names no cell there.
    const bool isShort = names.size() + 1 == start.names.size();
    if (isShort) names.emplace(endsEmpty ? names.end() : names.begin());
    if (names.size() != start.names.size()) return false;
    std::array<std::optional<std::size_t>, 4> named;
    for (std::size_t column = 0; column < names.size(); ++column) {
        const std::string name = lowercased(names[column].substr(0, names[column].find_first_of(" ([\r\n")));
        for (std::size_t axis = 0;
             const char* usual : {"x points:0 lon long longitude easting", "y points:1 lat latitude northing",
                                  "z points:2", "t time"})
            if (auto& own = named.at(axis++); !own && std::ranges::count(splitWords(usual), name) > 0)
                own = column;
    }
    const bool isNamed = named[0] && named[1];
    if (isNamed || !isShort || endsEmpty) std::ranges::transform(names, start.names.begin(), nameInCell);
    const bool isThirdAnAxis =
        names.size() > 3 && named[0] < 2 && named[1] < 2 && named[3] != 2 &&
        std::ranges::count(splitWords("h height depth alt altitude level lev"), lowercased(names[2])) > 0;
    if (isThirdAnAxis && !named[2]) named[2] = 2;
    if (isNamed) start.axes = named;
    return isNamed;
}

/// Reads the headings. The last line above the rows has the columns' names, or else their units, below the
/// names. Returns whether x and y are named.
bool readHeadings(TableStart& start, std::string_view above, std::string_view last, bool endsEmpty) {
    if (nameColumns(start, last, endsEmpty)) return true;
    TableStart withUnits = start;
    if (!nameColumns(withUnits, above, endsEmpty)) return false;
    const std::vector<std::string>& units = withUnits.units = start.names;
    for (const std::optional<std::size_t> column : withUnits.axes)
        if (column && !trimmed(units[*column], "-").empty())
            withUnits.names[*column] += fmt::format(" ({})", trimmed(units[*column], "()[]"));
    start = withUnits;
    return true;
}

/// Takes the first line off a text, with any further lines that a quoted cell of it reaches into.
std::string_view takeRecord(std::string_view& text) {
    const std::string_view all = text;
    takeLine(text);
    for (const char delimiter : {';', '\t', ','}) {
        std::string_view rest = all;
        takeRow(rest, delimiter);
        if (rest.size() < text.size()) text = rest;
    }
    return all.substr(0, all.size() - text.size());
}

}  // namespace

std::vector<std::string_view> takeRow(std::string_view& text, char delimiter) {
    const auto isPadding = [&](char letter) {
        return letter == ' ' || (letter == '\t' && delimiter != '\t');
    };
    const auto endsLine = [](char letter) { return letter == '\r' || letter == '\n'; };
    const auto endsCell = [&](char letter) {
        return letter == delimiter || endsLine(letter) || (delimiter == ' ' && letter == '\t');
    };
    std::vector<std::string_view> cells;
    for (bool goesOn = true; goesOn;) {
        text = {std::ranges::find_if_not(text, isPadding), text.end()};
        const std::size_t quoted = quotedLength(text);
        const std::string_view cell(text.begin(), std::find_if(text.begin() + quoted, text.end(), endsCell));
        const bool isQuoted = quoted > 0 && trimmed(cell).size() == quoted;
        if (delimiter != ' ' || !cell.empty())
            cells.push_back(trimmed(isQuoted ? cell.substr(1, quoted - 2) : trimmed(cell, "' \t")));
        text.remove_prefix(cell.size());
        goesOn = !text.empty() && !endsLine(text.front());
        if (goesOn) text.remove_prefix(1);
    }
    takeLine(text);
    return cells;
}

bool startsRemark(std::string_view cell) {
    return cell.starts_with('#') && !marksNoValue(cell);
}

std::optional<TableStart> TableStart::find(std::string_view text) {
    constexpr int mostTitles = 8;
    std::string_view rows = withoutByteOrderMark(text);
    std::string_view above;
    std::string_view heading;
    std::int64_t number = 1;
    for (int plain = 0; !rows.empty() && plain <= mostTitles;) {
        for (const char delimiter : {';', '\t', ',', ' '}) {
            std::string_view rest = rows;
            const std::vector<std::string_view> cells = takeRow(rest, delimiter);
            const std::int64_t numbers = std::ranges::count_if(
                cells, [](std::string_view cell) { return CellNumber::of(cell).has_value(); });
            const std::int64_t values = numbers - std::ranges::count_if(cells, marksNoValue);
            if (cells.size() < 3 || numbers < 2 || values == 0) continue;
            TableStart start{.delimiter = delimiter, .rows = rows, .line = number};
            start.names.resize(cells.size());
            // Only a heading can tell a row with words in it from a title.
            if (readHeadings(start, above, heading, cells.back().empty())) return start;
            if (numbers == std::ssize(cells) && !cells[1].empty())
                return numbers > 3 ? std::optional(start) : std::nullopt;
        }
        const std::string_view line = takeRecord(rows);
        number += linesEndedIn(line);
        const std::string_view content = trimmed(line, " \t\r\n,;\"");
        if (!content.empty()) above = std::exchange(heading, line);
        plain += content.empty() || content.find_first_of("#%") == 0 ? 0 : 1;
    }
    return std::nullopt;
}

}  // namespace texelscope
