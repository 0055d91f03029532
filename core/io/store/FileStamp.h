#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace texelscope {

/// Identifies one version of a file's content. The stamp of a missing file is all zeros.
struct FileStamp {
    static FileStamp of(const std::filesystem::path& path);
    static FileStamp ofOpen(int descriptor);

    /// Throws StaleFile unless the file at a path still has this stamp.
    void requireOf(const std::filesystem::path& path) const;
    /// Throws StaleFile unless `now`, a fresh stamp of the file at `path`, equals this stamp.
    void requireSame(const FileStamp& now, const std::filesystem::path& path) const;

    bool operator==(const FileStamp&) const = default;

    std::int64_t size = 0;
    std::int64_t seconds = 0;
    std::int64_t nanoseconds = 0;
};

/// Whether a file or folder has been written, made or renamed between a moment and the present.
bool hasChangedSince(const std::filesystem::path& path, std::chrono::system_clock::time_point moment);

/// A digest of the names and stamps of files, and of all the files below those that are folders.
std::string digestOfStamps(std::span<const std::filesystem::path> paths);

}  // namespace texelscope
