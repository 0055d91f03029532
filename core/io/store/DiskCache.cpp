#include "core/io/store/DiskCache.h"

#include "core/base/Chores.h"
#include "core/base/Digest.h"
#include "core/base/Environment.h"
#include "core/base/Errors.h"
#include "core/io/store/File.h"
#include "core/io/store/PrivateFolder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <random>

// An entry is a file that holds a line and then the bytes. The line is their digest followed by their stamp.
// The digest exposes a file that a crash has left incomplete, so writing need not wait for the disk.

namespace texelscope {
namespace {

constexpr std::size_t digestLength = 32;

/// The user's cache folder, by the XDG Base Directory Specification.
std::filesystem::path cacheHome() {
    const std::filesystem::path own = environmentValue({"XDG_CACHE_HOME"});
    return own.is_absolute() ? own : std::filesystem::path("/") / environmentValue({"HOME"}) / ".cache";
}

/// Deletes the least recently used files of a folder until they take at most `limit` bytes.
void trimFolder(const std::filesystem::path& folder, std::int64_t limit) {
    std::vector<std::pair<FileStamp, std::filesystem::path>> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        files.emplace_back(FileStamp::of(entry.path()), entry.path());
    std::ranges::sort(files, std::greater(),
                      [](const auto& file) { return std::pair(file.first.seconds, file.first.nanoseconds); });
    std::int64_t total = 0;
    for (const auto& [stamp, path] : files) {
        total += stamp.size;
        if (std::error_code ignored; total > limit) remove(path, ignored);
    }
}

void writeEntry(const std::filesystem::path& path, std::string_view bytes, std::string_view stamp) {
    const std::filesystem::path staged = fmt::format("{}.{}", path.string(), std::random_device()());
    failureOf([&] {
        std::ofstream file(staged, std::ios::binary);
        makePrivate(staged);
        if ((file << digestOf(bytes) << stamp << '\n' << bytes).flush()) rename(staged, path);
    });
    std::error_code ignored;
    remove(staged, ignored);
}

std::int64_t sizeOfEntry(std::size_t bytes, std::string_view stamp) {
    return static_cast<std::int64_t>(digestLength + stamp.size() + 1 + bytes);
}

}  // namespace

DiskCache::DiskCache(std::string_view name)
    : DiskCache(cacheHome() / "texelscope" / name, std::int64_t{4} << 30) {}

std::filesystem::path DiskCache::pathOf(const std::string& key) const {
    return m_folder / digestOf(key);
}

std::optional<DiskCache::Entry> DiskCache::load(const std::string& key) const {
    constexpr std::int64_t longestLine = 1024;
    const std::filesystem::path path = pathOf(key);
    finishChores(path);
    std::error_code ignored;
    if (!exists(path, ignored)) return std::nullopt;
    std::optional<Entry> found;
    failureOf([&] {
        const File file(path);
        const std::string head = file.text(0, longestLine);
        const std::string line = head.substr(0, head.find('\n'));
        Entry entry{line.substr(digestLength), file.text(std::ssize(line) + 1, file.size())};
        if (line.starts_with(digestOf(entry.bytes))) found = std::move(entry);
        last_write_time(path, std::filesystem::file_time_type::clock::now(), ignored);
    });
    return found;
}

bool DiskCache::load(const std::string& key, WritableBytes out) const {
    const std::optional<Entry> entry = load(key);
    if (!entry || entry->bytes.size() != out.size()) return false;
    std::memcpy(out.data(), entry->bytes.data(), out.size());
    return true;
}

bool DiskCache::makeRoomFor(std::int64_t bytes) const {
    if (bytes > m_limit) return false;
    // Listing a folder takes long, so each listing clears room for many entries. Other processes may write
    // too, so the folder is listed again after a sixteenth of its limit has been written.
    static std::mutex mutex;
    static std::map<std::filesystem::path, std::int64_t> rooms;
    const std::scoped_lock lock(mutex);
    std::int64_t& room = rooms[m_folder];
    if (std::error_code ignored; room < bytes || !exists(m_folder, ignored)) {
        room = 0;
        if (failureOf([&] {
                createPrivateFolder(m_folder);
                trimFolder(m_folder, m_limit - std::max(bytes, m_limit / 16));
            }))
            return false;
        room = std::max(bytes, m_limit / 16);
    }
    room -= bytes;
    return true;
}

void DiskCache::store(const std::string& key, Bytes bytes) const {
    if (makeRoomFor(sizeOfEntry(bytes.size(), {})))
        writeEntry(pathOf(key), {reinterpret_cast<const char*>(bytes.data()), bytes.size()}, {});
}

void DiskCache::storeAsync(const std::string& key, std::shared_ptr<const std::string> bytes,
                           std::string stamp) const {
    const std::int64_t size = sizeOfEntry(bytes->size(), stamp);
    if (!makeRoomFor(size)) return;
    const std::filesystem::path path = pathOf(key);
    postChore(path, size, [path, bytes = std::move(bytes), stamp = std::move(stamp)] {
        writeEntry(path, *bytes, stamp);
    });
}

}  // namespace texelscope
