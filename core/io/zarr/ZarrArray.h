#pragma once

#include <nlohmann/json.hpp>

#include "core/io/arrays/ChunkedArray.h"

namespace texelscope {

/// Null if there is no such file.
nlohmann::json readJson(const std::filesystem::path& path);

/// The array in a folder, from its `.zarray` or `zarr.json`. It may also throw the JSON library's errors.
ChunkedArray zarrArray(const std::filesystem::path& folder, const nlohmann::json& description);

/// A fill value as JSON spells it. Nothing for null.
std::optional<double> zarrNumber(const nlohmann::json& value);

}  // namespace texelscope
