#pragma once

#include "core/base/HostBuffer.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace texelscope {

/// A cache on disk for bytes that take long to make or to fetch, kept between runs. The least recently used
/// entries are deleted once the folder is over its limit. Any failure counts as a miss. Safe to use from any
/// thread.
class DiskCache {
public:
    struct Entry {
        std::string stamp;
        std::string bytes;
    };

    /// Opens the cache of this name in the user's own cache folder.
    explicit DiskCache(std::string_view name);
    DiskCache(std::filesystem::path folder, std::int64_t limit)
        : m_folder(std::move(folder)), m_limit(limit) {}

    const std::filesystem::path& folder() const { return m_folder; }

    std::optional<Entry> load(const std::string& key) const;
    /// Fills `out` from the entry with this key, and returns whether that succeeded.
    bool load(const std::string& key, WritableBytes out) const;
    void store(const std::string& key, Bytes bytes) const;
    /// Keeps bytes without waiting for their file. The stamp is a line that says which version of them they
    /// are.
    void storeAsync(const std::string& key, std::shared_ptr<const std::string> bytes,
                    std::string stamp) const;

private:
    std::filesystem::path pathOf(const std::string& key) const;
    /// Returns false if the bytes cannot be kept.
    bool makeRoomFor(std::int64_t bytes) const;

    std::filesystem::path m_folder;
    std::int64_t m_limit;
};

}  // namespace texelscope
