#include "core/io/store/Destination.h"

#include "core/base/Errors.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace texelscope {
namespace {

void copyAccess(const std::filesystem::path& from, const std::filesystem::path& to) {
    struct stat old{};
    if (::stat(from.c_str(), &old) != 0) return;
    const bool keepsGroup = ::chown(to.c_str(), old.st_uid, old.st_gid) == 0 ||
                            ::chown(to.c_str(), static_cast<uid_t>(-1), old.st_gid) == 0;
    // With an access control list, the group's bits are only its mask.
    constexpr const char* listName = "system.posix_acl_access";
    std::string list(1 << 16, '\0');
    if (const ssize_t size = ::getxattr(from.c_str(), listName, list.data(), list.size()); size > 0)
        ::setxattr(to.c_str(), listName, list.data(), size, 0);
    // File systems without permissions refuse this, and have none to keep.
    ::chmod(to.c_str(), old.st_mode & (keepsGroup ? 07777U : 07707U));
}

void exchangeFolders(const std::filesystem::path& one, const std::filesystem::path& other) {
    if (::renameat2(AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(), RENAME_EXCHANGE) == 0) return;
    // Network file systems cannot exchange. So the old folder is renamed, and comes back if the new one
    // fails.
    const std::filesystem::path aside = std::filesystem::path(one) += ".replaced";
    std::error_code error;
    std::error_code ignored;
    rename(other, aside, error);
    if (error) failToWrite(error);
    rename(one, other, error);
    rename(aside, error ? other : one, ignored);
    if (error) failToWrite(error);
}

}  // namespace

std::filesystem::path resolvedPath(const std::filesystem::path& path) {
    constexpr int mostLinks = 40;
    std::error_code error;
    std::filesystem::path target = absolute(path.has_filename() ? path : path.parent_path(), error);
    for (int link = 0; link < mostLinks && is_symlink(target, error); ++link)
        target = target.parent_path() / read_symlink(target, error);
    const std::filesystem::path canonical = weakly_canonical(target, error);
    return error ? target : canonical;
}

Destination::Destination(const std::filesystem::path& path) : m_path(resolvedPath(path)) {
    struct stat old{};
    if (::stat(m_path.c_str(), &old) != 0) {
        if (errno != ENOENT) failToWrite();
        return;
    }
    if (!S_ISREG(old.st_mode) && !S_ISDIR(old.st_mode))
        throw BadData("it is a device or a pipe. Choose another name.");
    if ((old.st_mode & 0222U) == 0 || ::access(m_path.c_str(), W_OK) != 0)
        throw BadData("it is read-only. Choose another name, or change its permissions.");
}

void Destination::take(const std::filesystem::path& finished) const {
    copyAccess(m_path, finished);
    std::error_code error;
    if (is_directory(m_path, error) && is_directory(finished, error)) {
        exchangeFolders(finished, m_path);
        return;
    }
    if (is_directory(finished, error)) remove(m_path, error);  // A folder cannot be renamed over a file.
    rename(finished, m_path, error);
    if (error) failToWrite(error);
}

void failToWrite(const std::error_code& error) {
    throw BadData(
        fmt::format("it cannot be written{}{}. Check the folder, its permissions and its free space.",
                    error ? ": " : "", error ? error.message() : ""));
}

}  // namespace texelscope
