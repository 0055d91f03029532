#pragma once

#include "core/base/HostBuffer.h"

#include <filesystem>
#include <string>

namespace texelscope {

/// A cache on disk for bytes that take long to make, kept between runs. The least recently used entries are
/// deleted once the folder is over its limit. Any failure counts as a miss.
class DiskCache {
public:
    /// Opens the cache in the user's own cache folder.
    DiskCache();
    DiskCache(std::filesystem::path folder, std::int64_t limit)
        : m_folder(std::move(folder)), m_limit(limit) {}

    const std::filesystem::path& folder() const { return m_folder; }

    /// Fills `out` from the entry with this key, and returns whether that succeeded.
    bool load(const std::string& key, WritableBytes out) const;
    void store(const std::string& key, Bytes bytes) const;

private:
    std::filesystem::path pathOf(const std::string& key) const;

    std::filesystem::path m_folder;
    std::int64_t m_limit;
};

}  // namespace texelscope
