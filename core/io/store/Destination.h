#pragma once

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace texelscope {

/// The place that a new file or folder takes once it is whole. Everything that the program writes goes
/// through one. Failures are BadData.
class Destination {
public:
    /// Follows symbolic links, so that they stay. Refuses a device, a pipe, and whatever is read-only.
    explicit Destination(const std::filesystem::path& path);

    /// Absolute, and without links.
    const std::filesystem::path& path() const { return m_path; }
    /// Renames a file or a folder to this place. It gets the permissions and owners of what it replaces.
    /// A folder that was here is left at `finished`, for the caller to delete.
    void take(const std::filesystem::path& finished) const;

private:
    std::filesystem::path m_path;
};

/// Absolute, with every symbolic link followed, even one that leads to nothing yet.
std::filesystem::path resolvedPath(const std::filesystem::path& path);

/// Throws BadData that gives the system's reason. By default that is the last error of this thread.
[[noreturn]] void failToWrite(const std::error_code& error = {errno, std::generic_category()});

}  // namespace texelscope
