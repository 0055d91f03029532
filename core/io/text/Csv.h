#pragma once

#include "core/data/Number.h"

#include "core/base/Task.h"
#include <filesystem>
#include <vector>

namespace texelscope {

/// A cell of a CSV file: empty, a number, or text.
using CsvCell = std::variant<std::monostate, Number, std::string>;
using CsvTable = std::vector<std::vector<CsvCell>>;

/// Writes a table as CSV, replacing any file that is there. Text that a spreadsheet would take for a formula
/// gets an apostrophe in front. Failures are FileError.
void writeCsv(const CsvTable& table, const std::filesystem::path& path);
/// Writes a table that is too large to hold, whose rows are made on several threads.
void writeCsv(std::size_t rows, const std::function<std::vector<CsvCell>(std::size_t)>& rowAt,
              const std::filesystem::path& path, const Task& task);

}  // namespace texelscope
