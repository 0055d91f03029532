#pragma once

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace texelscope {

/// The place that a new file or folder takes once it is whole. Everything that the program writes goes
/// through a Destination. Failures are BadData.
class Destination {
public:
    /// Resolves symbolic links in `path`, so that they are not replaced. Refuses a device, a pipe, and
    /// whatever is read-only.
    explicit Destination(const std::filesystem::path& path);

    /// The destination's absolute path, without links.
    const std::filesystem::path& path() const { return m_path; }
    /// Renames a file or a folder to this place. The new one gets the permissions and owners of what it
    /// replaces. A folder that was here is left at `finished`, for the caller to delete.
    void take(const std::filesystem::path& finished) const;

private:
    std::filesystem::path m_path;
};

/// Makes a path absolute, and follows every symbolic link, even one that leads to nothing yet.
std::filesystem::path resolvedPath(const std::filesystem::path& path);

/// Throws BadData that gives the system's reason. By default that is the last error of this thread.
[[noreturn]] void failToWrite(const std::error_code& error = {errno, std::generic_category()});

}  // namespace texelscope
