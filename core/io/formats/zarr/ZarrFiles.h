#pragma once

#include "core/io/formats/zarr/ZarrChunks.h"

#include <chrono>
#include <set>

namespace texelscope {

/// The files of a store, on a disk or a server. Paths are relative to the store, whose own path is empty.
class ZarrFiles {
public:
    ZarrFiles() = default;
    ZarrFiles(const ZarrFiles&) = delete;
    ZarrFiles& operator=(const ZarrFiles&) = delete;
    virtual ~ZarrFiles() = default;

    /// The text of a file that describes an array or a group, or nothing if there is no such file.
    virtual std::optional<std::string> description(const std::string& path) const = 0;
    /// The names of the arrays and groups in a group.
    virtual std::set<std::string> childrenOf(const std::string& group) const = 0;
    /// Gives an array the functions that read its chunks. They outlive this object.
    virtual void connect(ChunkedArray& array, ZarrChunks chunks) const = 0;
};

/// The path of a name within a group.
inline std::string pathIn(const std::string& group, std::string_view name) {
    return group.empty() ? std::string(name) : (group + '/').append(name);
}

/// The store in a folder. Reading a chunk that was written or removed after `opened` throws StaleFile.
std::unique_ptr<ZarrFiles> localZarr(const std::filesystem::path& folder,
                                     std::optional<std::chrono::system_clock::time_point> opened);

/// The store at a URL, whose descriptions are all fetched before this returns.
std::unique_ptr<ZarrFiles> remoteZarr(const std::string& url);

}  // namespace texelscope
