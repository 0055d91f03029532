#pragma once

#include "core/io/formats/zarr/ZarrCodecs.h"
#include "core/io/formats/zarr/ZarrFiles.h"

namespace texelscope {

/// Parses one of a store's JSON files. Returns null if there is no such file.
nlohmann::json readJson(const ZarrFiles& files, const std::string& path);

/// The description and the attributes of an array or a group.
struct ZarrNode {
    ZarrNode(const ZarrFiles& files, const std::string& path);

    bool isArray() const { return description.contains("shape"); }
    /// The attributes of OME-Zarr, which version 0.5 keeps apart from the others.
    const nlohmann::json& ome() const { return attributes.contains("ome") ? attributes["ome"] : attributes; }

    nlohmann::json description;
    nlohmann::json attributes;
};

ZarrType typeOfZarrArray(const nlohmann::json& description);

/// The array at a path, from its `.zarray` or `zarr.json`. Complex numbers add a last axis. May also throw
/// the JSON library's errors.
ChunkedArray zarrArray(const ZarrFiles& files, const std::string& path, const nlohmann::json& description);

}  // namespace texelscope
