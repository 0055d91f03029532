#include "core/io/store/DiskCache.h"

#include "core/base/Digest.h"
#include "core/io/store/File.h"
#include "core/io/store/Output.h"
#include "core/io/store/PrivateFolder.h"
#include <algorithm>
#include <cstdlib>
#include <vector>

namespace texelscope {

namespace {

/// The user's cache folder, by the XDG Base Directory Specification.
std::filesystem::path cacheHome() {
    const auto variable = [](const char* name) {
        const char* const value = secure_getenv(name);
        return std::filesystem::path(value != nullptr ? value : "");
    };
    const std::filesystem::path own = variable("XDG_CACHE_HOME");
    return own.is_absolute() ? own : "/" / variable("HOME") / ".cache";
}

std::vector<std::filesystem::directory_entry> filesNewestFirst(const std::filesystem::path& folder) {
    std::vector<std::filesystem::directory_entry> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        if (entry.is_regular_file()) files.push_back(entry);
    std::ranges::sort(files, std::greater(), [](const auto& file) { return file.last_write_time(); });
    return files;
}

}  // namespace

DiskCache::DiskCache() : DiskCache(cacheHome() / "texelscope" / "reduced", std::int64_t{4} << 30) {}

std::filesystem::path DiskCache::pathOf(const std::string& key) const {
    return m_folder / digestOf(key);
}

bool DiskCache::load(const std::string& key, WritableBytes out) const {
    return !failureOf([&] {
        const File file(pathOf(key));
        file.require(0, std::ssize(out), "it");
        file.read(0, out);
        std::error_code ignored;
        last_write_time(file.path(), std::filesystem::file_time_type::clock::now(), ignored);
    });
}

void DiskCache::store(const std::string& key, Bytes bytes) const {
    if (std::ssize(bytes) > m_limit) return;
    failureOf([&] {
        createPrivateFolder(m_folder);
        for (std::int64_t total = std::ssize(bytes); const auto& other : filesNewestFirst(m_folder)) {
            total += static_cast<std::int64_t>(other.file_size());
            if (total > m_limit) remove(other.path());
        }
        Output output(pathOf(key));
        output.write(bytes);
        output.commit();
        makePrivate(pathOf(key));
    });
}

}  // namespace texelscope
