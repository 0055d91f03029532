#pragma once

#include "core/io/text/TableStart.h"

namespace texelscope {

struct TableColumn {
    /// A column of words is remarks, and its values are NaN. The values of dates and of times of day are
    /// seconds.
    enum class Content : std::uint8_t { Nothing, Numbers, Dates, TimesOfDay, Words };

    Content content = Content::Nothing;
    /// One for each row.
    std::vector<double> values;
};

/// The cells of a table. Throws BadData that gives the line and the cell, for a word among numbers, a
/// coordinate that is missing, and a number whose comma or point may mean two things.
struct TableRows {
    explicit TableRows(const TableStart& start);

    std::vector<TableColumn> columns;
    /// The number of each row's line.
    std::vector<std::int64_t> lines;
};

}  // namespace texelscope
