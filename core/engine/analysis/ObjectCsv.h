#pragma once

#include "core/engine/analysis/ObjectTable.h"
#include <filesystem>

namespace texelscope {

/// The objects of one image, as rows of a CSV file.
struct ObjectRows {
    /// The input that the rows are of. If any rows name one, it is the first column.
    std::string file;
    std::int64_t frame = 0;
    std::shared_ptr<const ObjectTable> table;
    /// The table's rows to write, in their order. Without a list, all are written.
    std::shared_ptr<const std::vector<std::uint32_t>> order;
};

/// Writes tables one under the other. Where their units or channels differ, each has columns of its own,
/// which are empty in the rows of the others. Failures are FileError.
void writeObjects(std::span<const ObjectRows> tables, const std::filesystem::path& path, const Task& task);

}  // namespace texelscope
