#pragma once

#include <filesystem>
#include <vector>

namespace texelscope {

/// Lists the inputs of --each: a folder's files and Zarr stores, in natural order. Files of no known format
/// are left out unless `raw` is set. Throws FileError if no input is left.
std::vector<std::filesystem::path> inputsIn(const std::filesystem::path& folder, bool raw);

/// Replaces each {name} in a pattern with the input's name, without its extension.
std::filesystem::path namedAfter(const std::filesystem::path& pattern, const std::filesystem::path& input);

}  // namespace texelscope
