#pragma once

#include <filesystem>
#include <vector>

namespace texelscope {

/// What --each goes through: a folder's files and Zarr stores, in natural order. Files of no known format are
/// passed over, unless they are `raw`. Throws FileError if that leaves none.
std::vector<std::filesystem::path> inputsIn(const std::filesystem::path& folder, bool raw);

/// `pattern` with each {name} replaced by the input's name without its extension.
std::filesystem::path namedAfter(const std::filesystem::path& pattern, const std::filesystem::path& input);

}  // namespace texelscope
