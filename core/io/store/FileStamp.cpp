#include "core/io/store/FileStamp.h"

#include "core/base/Errors.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include "core/base/Digest.h"
#include <set>

namespace texelscope {
namespace {

FileStamp stampFrom(int result, const struct stat& status) {
    return result == 0 ? FileStamp{status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec}
                       : FileStamp();
}

}  // namespace

FileStamp FileStamp::of(const std::filesystem::path& path) {
    struct stat status{};
    return stampFrom(::stat(path.c_str(), &status), status);
}

FileStamp FileStamp::ofOpen(int descriptor) {
    struct stat status{};
    return stampFrom(::fstat(descriptor, &status), status);
}

void FileStamp::requireOf(const std::filesystem::path& path) const {
    requireSame(of(path), path);
}

void FileStamp::requireSame(const FileStamp& now, const std::filesystem::path& path) const {
    if (now == *this) return;
    if (now == FileStamp())
        throw StaleFile(path.string(), "the file has been deleted or moved since it was opened.");
    throw StaleFile(path.string(), fmt::format("the file has {} since it was opened. Open it again.",
                                               now.size < size ? "become shorter" : "changed"));
}

bool hasChangedSince(const std::filesystem::path& path, std::chrono::system_clock::time_point moment) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return false;
    const auto changed =
        std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
    // A time in the future comes from a file server whose clock is ahead, and says nothing.
    return changed > moment.time_since_epoch() &&
           changed <= std::chrono::system_clock::now().time_since_epoch();
}

std::string digestOfStamps(std::span<const std::filesystem::path> paths) {
    std::set<std::filesystem::path> files;
    for (const std::filesystem::path& given : paths) {
        std::error_code error;
        const std::filesystem::path& path = *files.insert(weakly_canonical(given, error)).first;
        for (std::filesystem::recursive_directory_iterator entry(path, error); !error && entry != end(entry);
             entry.increment(error))
            files.insert(entry->path());
    }
    std::string stamps;
    for (const std::filesystem::path& path : files) {
        const auto [size, seconds, nanoseconds] = FileStamp::of(path);
        stamps += fmt::format("{} {} {} {}\n", path.string(), size, seconds, nanoseconds);
    }
    return digestOf(stamps);
}

}  // namespace texelscope
