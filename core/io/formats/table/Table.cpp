#include "core/base/Text.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/Formats.h"
#include "core/io/text/TableRows.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

// Rows of x y z value..., in any order, that have every point of a grid once.

namespace texelscope {
namespace {

constexpr std::int64_t largestTable = std::int64_t{2} << 30;

/// The distinct values in order. Two that differ by at most `fraction` of the whole range count as one.
std::vector<double> distinctValues(std::vector<double> values, double fraction) {
    std::ranges::sort(values);
    const double rounding = (values.back() - values.front()) * fraction;
    values.erase(
        std::ranges::unique(values, [&](double one, double other) { return other - one <= rounding; })
            .begin(),
        values.end());
    return values;
}

using TableAxes = std::array<std::vector<double>, 4>;

std::string_view unitInName(std::string_view name) {
    return trimmed(name.substr(std::min(name.find_first_of("(["), name.size())), "()[] ");
}

/// Takes the time from a column of dates, from one of times of day, or from both. Unless the heading says
/// "time", that is done only for points that repeat, since a survey may have a date for each point. Returns
/// the columns that have been used up.
std::vector<std::size_t> findTime(TableStart& start, TableRows& rows, bool pointsRepeat) {
    using Content = TableColumn::Content;
    const auto holding = [&](Content content) -> std::optional<std::size_t> {
        if (start.axes[3] && rows.columns[*start.axes[3]].content == content) return start.axes[3];
        const auto found = std::ranges::find_if(rows.columns, [&](const TableColumn& column) {
            return column.content == content &&
                   std::ranges::none_of(column.values, [](double value) { return std::isnan(value); });
        });
        return found == rows.columns.end() ? std::nullopt
                                           : std::optional<std::size_t>(found - rows.columns.begin());
    };
    const std::optional<std::size_t> date = holding(Content::Dates);
    const std::optional<std::size_t> clock = holding(Content::TimesOfDay);
    if (start.axes[3] ? start.axes[3] != date && start.axes[3] != clock : !pointsRepeat) return {};
    start.axes[3] = date ? date : clock;
    const auto isMidnight = [](double seconds) { return std::fmod(seconds, 86400) == 0; };
    if (!date || !clock || !std::ranges::all_of(rows.columns[*date].values, isMidnight)) return {};
    std::vector<double>& times = rows.columns[*date].values;
    std::ranges::transform(times, rows.columns[*clock].values, times.begin(), std::plus());
    return {*clock};
}

void timeTable(Dataset& table, std::string_view name, TableColumn::Content content,
               const std::vector<double>& times) {
    table.frameTimes = times;
    table.timeUnit = content == TableColumn::Content::TimesOfDay ? "s" : unitInName(name);
    if (content == TableColumn::Content::Dates) table.timeUnit = "seconds since 1970-01-01";
}

/// The columns of values, which become the table's channels. A warning names any other that holds something.
std::vector<std::size_t> chooseChannels(Dataset& table, const TableStart& start, const TableRows& rows,
                                        const std::vector<std::size_t>& usedUp) {
    using Content = TableColumn::Content;
    const bool hasHeading = !start.names[*start.axes[1]].empty();
    std::vector<std::size_t> channels;
    for (std::size_t column = 0; column < start.names.size(); ++column) {
        const std::string& name = start.names[column];
        const Content content = rows.columns[column].content;
        // A delimiter at the end of each line makes a column of nothing.
        if (std::ranges::count(start.axes, column) + std::ranges::count(usedUp, column) > 0 ||
            (name.empty() && content == Content::Nothing && (hasHeading || column > 3)))
            continue;
        const bool holdsValues = content == Content::Numbers || content == Content::Nothing;
        if (holdsValues && (!name.empty() || !hasHeading)) {
            channels.push_back(column);
            if (!name.empty()) table.channelNames.push_back(name);
            continue;
        }
        table.warnings.push_back(
            {WarningKind::Skipped, fmt::format("Column {}{} was left out, since it {}.", column + 1,
                                               name.empty() ? "" : ", \"" + name + "\",",
                                               holdsValues ? "has no name" : "holds no numbers")});
    }
    std::set<std::string_view> units;
    for (const std::size_t column : channels)
        units.insert(column < start.units.size() ? trimmed(trimmed(start.units[column], "-"), "()[]") : "");
    if (units.size() == 1) table.valueUnit = *units.begin();
    return channels;
}

/// The values of the channels, in the order of the grid's points.
std::vector<double> valuesOnGrid(const Dataset& table, const TableStart& start, const TableRows& rows,
                                 const TableAxes& along, const std::vector<std::size_t>& channels) {
    std::vector<double> values(table.layout.checkedBytes() / 8);
    std::vector<std::int64_t> lineOfPoint(values.size() / channels.size());
    for (std::size_t row = 0; row < rows.lines.size(); ++row) {
        std::size_t point = 0;
        for (std::size_t axis = 4; axis-- > 0;) {
            const std::vector<double>& steps = along.at(axis);
            const double own = start.axes.at(axis) ? rows.columns[*start.axes.at(axis)].values[row] : 0;
            point = (point * steps.size()) + (std::ranges::upper_bound(steps, own) - steps.begin() - 1);
        }
        if (const std::int64_t earlier = std::exchange(lineOfPoint[point], rows.lines[row]); earlier != 0)
            throw BadData(fmt::format("lines {} and {} are for the same point.{}", earlier, rows.lines[row],
                                      table.warnings.empty() ? ""
                                                             : " " + table.warnings.back().text +
                                                                   " A date must be written as 2024-12-31."));
        for (std::size_t channel = 0; channel < channels.size(); ++channel)
            values[(point * channels.size()) + channel] = rows.columns[channels[channel]].values[row];
    }
    return values;
}

void placeTable(Dataset& table, const TableStart& start, const TableAxes& along) {
    const bool isMap = lowercased(start.names[*start.axes[0]]).starts_with("lon");
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<double>& values = along.at(axis);
        table.geometry.origin[axis] = values.front();
        if (!start.axes.at(axis)) continue;
        table.geometry.setSpacing(axis,
                                  (values.back() - values.front()) / static_cast<double>(values.size() - 1));
        const std::string& name = start.names[*start.axes.at(axis)];
        const std::size_t bracket = std::min(name.find_first_of("(["), name.size());
        const std::string_view unit = isMap && axis < 2 ? "degrees" : unitInName(name);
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
    std::optional<TableStart> found = TableStart::find(text);
    if (!found) throw BadData("its first rows are not those of a table. A quote may be left open.");
    TableStart& start = *found;
    TableRows rows(start);
    TableAxes along;
    const auto findSteps = [&](std::size_t axis) {
        const std::optional<std::size_t> column = start.axes.at(axis);
        const bool mayBeRounded = column && rows.columns[*column].content == TableColumn::Content::Numbers;
        along.at(axis) =
            column ? distinctValues(rows.columns[*column].values, mayBeRounded ? 1e-6 : 0) : std::vector{0.0};
        return std::ssize(along.at(axis));
    };
    const Index3 size{findSteps(0), findSteps(1), findSteps(2)};
    const double points = size.as<double>().product();
    const auto count = static_cast<double>(rows.lines.size());
    const std::vector<std::size_t> usedUp = findTime(start, rows, count > points);
    const std::int64_t frames = findSteps(3);
    if (points * static_cast<double>(frames) > count)
        throw BadData(fmt::format(
            "its {} rows are scattered points, or an incomplete grid: their coordinates would make a grid "
            "of {}{}. Resample them onto a complete one.",
            rows.lines.size(), formatSize(size), frames > 1 ? fmt::format(" at {} times", frames) : ""));
    Dataset table{.geometry = {.yUp = true, .zUp = true}};
    const std::vector<std::size_t> channels = chooseChannels(table, start, rows, usedUp);
    if (channels.empty())
        throw BadData(fmt::format("it has coordinates, but no column of values.{}{}",
                                  table.warnings.empty() ? "" : " ",
                                  fmt::join(textsOf(table.warnings), " ")));
    table.layout = {{size, std::ssize(channels), ScalarType::Float64}, frames};
    const auto values =
        std::make_shared<const std::vector<double>>(valuesOnGrid(table, start, rows, along, channels));
    placeTable(table, start, along);
    if (const std::optional<std::size_t> time = start.axes[3])
        timeTable(table, start.names[*time], rows.columns[*time].content, along[3]);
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
                           TableStart::find(file->text(0, 1 << 16)).has_value();
                },
            .open = openTable,
            .advice = "A table needs rows of x, y, z and values, or a heading that names x and y above them, "
                      "and must be saved as UTF-8, not UTF-16."};
}

}  // namespace texelscope
