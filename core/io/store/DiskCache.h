#pragma once

#include "core/base/HostBuffer.h"

#include <filesystem>
#include <string>

namespace texelscope {

/// Bytes that take long to make, kept between runs. The least recently used go once the folder is over its
/// limit. It is only a cache, so whatever fails is a miss.
class DiskCache {
public:
    /// The user's own.
    DiskCache();
    DiskCache(std::filesystem::path folder, std::int64_t limit)
        : m_folder(std::move(folder)), m_limit(limit) {}

    const std::filesystem::path& folder() const { return m_folder; }

    /// Returns whether it has filled `out`.
    bool load(const std::string& key, WritableBytes out) const;
    void store(const std::string& key, Bytes bytes) const;

private:
    std::filesystem::path pathOf(const std::string& key) const;

    std::filesystem::path m_folder;
    std::int64_t m_limit;
};

}  // namespace texelscope
