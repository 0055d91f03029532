#pragma once

#include <chrono>

#include "core/io/arrays/ChunkedArray.h"
#include "core/io/formats/zarr/ZarrCodecs.h"

namespace texelscope {

/// Parses a JSON file. Returns null if there is no such file.
nlohmann::json readJson(const std::filesystem::path& path);

/// The description and the attributes of an array or a group.
struct ZarrNode {
    explicit ZarrNode(const std::filesystem::path& folder);

    bool isArray() const { return description.contains("shape"); }

    nlohmann::json description;
    nlohmann::json attributes;
};

ZarrType typeOfZarrArray(const nlohmann::json& description);

/// The array in a folder, from its `.zarray` or `zarr.json`. Complex numbers add a last axis. Reading a chunk
/// that was written or removed after `opened` throws StaleFile. May also throw the JSON library's errors.
ChunkedArray zarrArray(const std::filesystem::path& folder, const nlohmann::json& description,
                       std::optional<std::chrono::system_clock::time_point> opened);

}  // namespace texelscope
