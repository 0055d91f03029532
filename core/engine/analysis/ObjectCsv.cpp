#include "core/engine/analysis/ObjectCsv.h"
#include "core/io/text/Csv.h"

namespace texelscope {

void writeObjects(std::span<const ObjectRows> tables, const std::filesystem::path& path, const Task& task) {
    const bool namesFiles =
        std::ranges::any_of(tables, [](const ObjectRows& rows) { return !rows.file.empty(); });
    std::vector<CsvCell> headings{"label", "frame"};
    if (namesFiles) headings.insert(headings.begin(), "file");
    // The place of each of a table's columns among the headings.
    std::vector<std::vector<std::size_t>> places;
    std::vector<std::size_t> ends;
    for (const ObjectRows& rows : tables) {
        places.emplace_back();
        for (const ObjectTable::Column& column : rows.table->columns()) {
            const CsvCell heading = column.heading();
            places.back().push_back(std::ranges::find(headings, heading) - headings.begin());
            if (places.back().back() == headings.size()) headings.push_back(heading);
        }
        ends.push_back((ends.empty() ? 0 : ends.back()) +
                       (rows.order ? rows.order->size() : rows.table->rows()));
    }

    const auto rowAt = [&](std::size_t line) {
        if (line-- == 0) return headings;
        const auto index = static_cast<std::size_t>(std::ranges::upper_bound(ends, line) - ends.begin());
        const auto& [file, frame, table, order] = tables[index];
        const std::size_t own = line - (index > 0 ? ends[index - 1] : 0);
        std::vector<CsvCell> cells(headings.size());
        if (namesFiles) cells[0] = file;
        cells[namesFiles ? 2 : 1] = Number(frame);
        for (std::size_t column = 0; column < places[index].size(); ++column)
            cells[places[index][column]] = table->columns()[column].at(*table, order ? (*order)[own] : own);
        return cells;
    };
    writeCsv(1 + (ends.empty() ? 0 : ends.back()), rowAt, path, task);
}

}  // namespace texelscope
