#include "core/data/Text.h"
#include "core/io/NumberText.h"
#include "core/io/StoredArray.h"
#include "core/io/TextHeader.h"
#include "core/io/formats/Formats.h"

#include <fmt/core.h>

#include <algorithm>

// Rows of x y z value..., in any order, that have every point of a grid once.

namespace texelscope {
namespace {

constexpr std::int64_t largestTable = std::int64_t{2} << 30;

std::vector<std::string_view> fieldsOf(std::string_view line, char delimiter) {
    std::vector<std::string_view> fields =
        delimiter == ' ' ? splitWords(line) : splitAt(line, {&delimiter, 1});
    for (std::string_view& field : fields) field = trimmed(field, "\"' ");
    return fields;
}

/// An empty field is NaN. A comma that is not the delimiter can only be a decimal one.
std::optional<double> numberIn(std::string_view field) {
    if (field.empty() || field == "NA" || lowercased(field) == "n/a") return std::nan("");
    if (const std::optional<double> number = toNumber<double>(field)) return number;
    std::string spelled(field);
    std::ranges::replace(spelled, ',', '.');
    return writtenNumber<double>(spelled);
}

struct TableStart {
    char delimiter = ' ';
    std::vector<std::string> names;
    /// The columns of x, y, z and time. The last two may be missing.
    std::array<std::optional<std::size_t>, 4> axes{0, 1, 2};
    /// From the first row on.
    std::string_view rows;
    std::int64_t line = 1;
};

/// Returns whether the heading names x and y.
bool nameColumns(TableStart& start, std::string_view heading) {
    const std::vector<std::string_view> names = fieldsOf(trimmed(heading, "#% \t"), start.delimiter);
    if (names.size() != start.names.size()) return false;
    start.names.assign(names.begin(), names.end());
    std::array<std::optional<std::size_t>, 4> named;
    for (std::size_t column = 0; column < names.size(); ++column) {
        const std::string name = lowercased(names[column].substr(0, names[column].find_first_of(" ([")));
        for (std::size_t axis = 0; const char* usual : {"x points:0 lon longitude", "y points:1 lat latitude",
                                                        "z points:2", "t time"})
            if (auto& own = named.at(axis++); !own && std::ranges::count(splitWords(usual), name) > 0)
                own = column;
    }
    const bool isThirdAnAxis =
        names.size() > 3 && named[0] < 2 && named[1] < 2 && named[3] != 2 &&
        std::ranges::count(splitWords("h height depth alt altitude level lev"), lowercased(names[2])) > 0;
    if (isThirdAnAxis && !named[2]) named[2] = 2;
    if (!named[0] || !named[1]) return false;
    start.axes = named;
    return true;
}

/// The last line above the rows has their names, or else their units, below the names. Returns whether x and
/// y are named.
bool readHeadings(TableStart& start, std::string_view above, std::string_view last) {
    if (nameColumns(start, last)) return true;
    TableStart withUnits = start;
    if (!nameColumns(withUnits, above)) return false;
    const std::vector<std::string>& units = start.names;
    for (const std::optional<std::size_t> column : withUnits.axes)
        if (column && !trimmed(units[*column], "-").empty())
            withUnits.names[*column] += fmt::format(" ({})", units[*column]);
    start = withUnits;
    return true;
}

std::optional<TableStart> findTable(std::string_view text) {
    constexpr int mostTitles = 8;
    std::string_view rows = withoutByteOrderMark(text);
    std::string_view above;
    std::string_view heading;
    for (int plain = 0, number = 1; !rows.empty() && plain <= mostTitles; ++number) {
        const std::string_view fromHere = rows;
        const std::string_view line = takeLine(rows);
        for (const char delimiter : {';', '\t', ',', ' '}) {
            const std::vector<std::string_view> fields = fieldsOf(trimmed(line, " "), delimiter);
            const std::int64_t numbers = std::ranges::count_if(
                fields, [](std::string_view field) { return numberIn(field).has_value(); });
            if (numbers < 3 || fields[1].empty()) continue;
            TableStart start{.delimiter = delimiter, .rows = fromHere, .line = number};
            start.names.resize(fields.size());
            // Only a heading can tell a row with words in it from a title.
            if (readHeadings(start, above, heading)) return start;
            if (numbers == std::ssize(fields)) return numbers > 3 ? std::optional(start) : std::nullopt;
        }
        if (!trimmed(line).empty()) above = std::exchange(heading, line);
        plain += trimmed(line).empty() || trimmed(line).starts_with('#') || line.starts_with('%') ? 0 : 1;
    }
    return std::nullopt;
}

bool holdsNoNumber(const std::vector<double>& column) {
    return std::ranges::all_of(column, [](double value) { return std::isnan(value); });
}

/// One list for each column, and the line of each row.
struct TableRows {
    explicit TableRows(const TableStart& start) : columns(start.names.size()), firstWords(columns.size()) {
        std::string_view text = start.rows;
        for (std::int64_t number = start.line; !text.empty(); ++number) {
            const std::string_view line = trimmed(takeLine(text), " ");
            if (trimmed(line, " \t,;").empty() || line.starts_with('#')) continue;
            const std::vector<std::string_view> fields = fieldsOf(line, start.delimiter);
            if (fields.size() != columns.size())
                throw BadData(fmt::format("line {} has {} columns, and the first row has {}.", number,
                                          fields.size(), columns.size()));
            lines.push_back(number);
            for (std::size_t column = 0; column < fields.size(); ++column)
                add(column, fields[column], std::ranges::count(start.axes, column) > 0);
        }
        if (lines.empty()) throw BadData("it has no rows but those that start with #, which are remarks.");
        for (std::size_t column = 0; column < columns.size(); ++column)
            if (!firstWords[column].empty() && !holdsNoNumber(columns[column]))
                throw BadData(firstWords[column]);
    }

    void add(std::size_t column, std::string_view field, bool isAxis) {
        const std::optional<double> value = numberIn(field);
        columns[column].push_back(value.value_or(std::nan("")));
        if ((value && (!isAxis || std::isfinite(*value))) || !firstWords[column].empty()) return;
        firstWords[column] =
            fmt::format("line {} has \"{}\", where a number should be.", lines.back(), field.substr(0, 24));
        if (isAxis) throw BadData(firstWords[column]);
    }

    std::vector<std::vector<double>> columns;
    /// The complaint about each column's first word. It is dropped if the column has no numbers at all.
    std::vector<std::string> firstWords;
    std::vector<std::int64_t> lines;
};

/// In order. Those that differ only by a rounding are one.
std::vector<double> distinctValues(std::vector<double> values) {
    std::ranges::sort(values);
    const double rounding = (values.back() - values.front()) * 1e-6;
    values.erase(
        std::ranges::unique(values, [&](double one, double other) { return other - one <= rounding; })
            .begin(),
        values.end());
    return values;
}

void placeTable(Dataset& table, const TableStart& start, const std::array<std::vector<double>, 4>& along) {
    if (start.axes[3]) table.frameTimes = along[3];
    const bool isMap = lowercased(start.names[*start.axes[0]]).starts_with("lon");
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<double>& values = along.at(axis);
        table.geometry.origin[axis] = values.front();
        if (!start.axes.at(axis)) continue;
        table.geometry.setSpacing(axis,
                                  (values.back() - values.front()) / static_cast<double>(values.size() - 1));
        const std::string& name = start.names[*start.axes.at(axis)];
        const std::size_t bracket = std::min(name.find_first_of("(["), name.size());
        const std::string_view unit =
            isMap && axis < 2 ? "degrees" : trimmed(std::string_view(name).substr(bracket), "()[] ");
        table.coordinates.at(axis) = std::make_shared<AxisCoordinates>(AxisCoordinates{
            name.empty() ? std::string(1, "xyz"[axis]) : std::string(trimmed(name.substr(0, bracket))),
            std::string(unit), values});
    }
    table.geometry.unit = unitSymbol(table.coordinates[0]->unit);
}

std::vector<Dataset> openTable(const SharedFile& file, const OpenOptions& /*options*/) {
    if (file->size() > largestTable)
        throw BadData(
            fmt::format("a table can be at most {}. Use a binary format.", formatBytes(largestTable)));
    const std::string text = file->text(0, file->size());
    const TableStart start = findTable(text).value();
    const TableRows rows(start);
    std::array<std::vector<double>, 4> along;
    double points = 1;
    for (std::size_t axis = 0; axis < 4; ++axis) {
        along.at(axis) =
            start.axes.at(axis) ? distinctValues(rows.columns[*start.axes.at(axis)]) : std::vector{0.0};
        points *= static_cast<double>(along.at(axis).size());
    }
    const Index3 size{std::ssize(along[0]), std::ssize(along[1]), std::ssize(along[2])};
    if (points > static_cast<double>(rows.lines.size()))
        throw BadData(fmt::format(
            "its {} rows are scattered points, or an incomplete grid: their coordinates would make a grid "
            "of {}. Resample them onto a complete one.",
            rows.lines.size(), formatSize(size)));
    Dataset table{.geometry = {.yUp = true, .zUp = true}};
    std::vector<std::size_t> valueColumns;
    for (std::size_t column = 0; column < start.names.size(); ++column) {
        // A delimiter at the end of each line makes a column of nothing, and a table's own row numbers have
        // no name.
        const bool isIdle = start.names[column].empty() &&
                            (!start.names[1].empty() || (column > 3 && holdsNoNumber(rows.columns[column])));
        const bool isRemarks = !rows.firstWords[column].empty();
        if (std::ranges::count(start.axes, column) > 0 || isIdle || isRemarks) continue;
        valueColumns.push_back(column);
        if (!start.names[column].empty()) table.channelNames.push_back(start.names[column]);
    }
    if (valueColumns.empty()) throw BadData("it has coordinates, but no column of values.");
    table.layout = {{size, std::ssize(valueColumns), ScalarType::Float64}, std::ssize(along[3])};
    const auto values = std::make_shared<std::vector<double>>(table.layout.checkedBytes() / 8);
    std::vector<std::int64_t> lineOfPoint(static_cast<std::size_t>(points));
    for (std::size_t row = 0; row < rows.lines.size(); ++row) {
        std::size_t point = 0;
        for (std::size_t axis = 4; axis-- > 0;) {
            const std::vector<double>& steps = along.at(axis);
            const double own = start.axes.at(axis) ? rows.columns[*start.axes.at(axis)][row] : 0;
            point = (point * steps.size()) + (std::ranges::upper_bound(steps, own) - steps.begin() - 1);
        }
        if (const std::int64_t earlier = std::exchange(lineOfPoint[point], rows.lines[row]); earlier != 0)
            throw BadData(fmt::format("lines {} and {} are for the same point.", earlier, rows.lines[row]));
        for (std::size_t channel = 0; channel < valueColumns.size(); ++channel)
            (*values)[(point * valueColumns.size()) + channel] = rows.columns[valueColumns[channel]][row];
    }
    placeTable(table, start, along);
    StoredArray array = StoredArray::of(table.layout.image);
    array.axes.push_back({AxisRole::Frame, table.layout.frames});
    table.source =
        array.source(bytesDecodedOnce(table.layout.checkedBytes(), [values](WritableBytes out, const Task&) {
            std::ranges::copy(std::as_bytes(std::span(*values)), out.begin());
        }));
    return {table};
}

}  // namespace

Format tableFormat() {
    return {.name = "Table",
            .extensions = {"csv", "tsv"},
            .recognises =
                [](const SharedFile& file, std::string_view head) {
                    return head.find('\0') == std::string_view::npos &&
                           findTable(file->text(0, 1 << 16)).has_value();
                },
            .open = openTable,
            .advice = "A table needs rows of x, y, z and values, or a heading that names x and y above them, "
                      "and must be saved as UTF-8, not UTF-16."};
}

}  // namespace texelscope
