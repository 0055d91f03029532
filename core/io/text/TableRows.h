#pragma once

#include "core/io/text/TableStart.h"

namespace texelscope {

struct TableColumn {
    /// What a column holds. A column of words is taken for remarks, and its values are NaN. Dates and times
    /// of day are in seconds.
    enum class Content : std::uint8_t { Nothing, Numbers, Dates, TimesOfDay, Words };

    Content content = Content::Nothing;
    /// The column's value in each row.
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
