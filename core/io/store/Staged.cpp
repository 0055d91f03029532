#include "core/io/store/Staged.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace texelscope {
namespace {

constexpr std::string_view stagePrefix = ".texelscope-";
constexpr std::string_view stageSuffix = "XXXXXX";
constexpr std::string_view stageLock = "writer.lock";

}  // namespace

Staged::Staged(const std::filesystem::path& target) : m_destination(target) {
    std::string name = m_destination.path().parent_path() / std::string(stagePrefix).append(stageSuffix);
    if (::mkdtemp(name.data()) == nullptr) failToWrite();
    m_folder = name;
    // The lock gets its name only once it is held, or else another process could take the folder for
    // abandoned.
    const std::filesystem::path unlocked = m_folder / "lock";
    m_lock = ::open(unlocked.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (std::error_code ignored; ::flock(m_lock, LOCK_EX | LOCK_NB) == 0)
        rename(unlocked, m_folder / stageLock, ignored);
}

Staged::~Staged() {
    ::close(m_lock);
    std::error_code ignored;
    remove_all(m_folder, ignored);
}

void removeAbandonedStages(const std::filesystem::path& beside) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(resolvedPath(beside).parent_path(), error);
         !error && entry != end(entry); entry.increment(error)) {
        const std::string name = entry->path().filename();
        std::error_code ignored;
        if (!name.starts_with(stagePrefix) || name.size() != stagePrefix.size() + stageSuffix.size() ||
            entry->is_symlink(ignored))
            continue;
        const int lock = ::open((entry->path() / stageLock).c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW);
        if (lock < 0) continue;
        if (::flock(lock, LOCK_EX | LOCK_NB) == 0) remove_all(entry->path(), ignored);
        ::close(lock);
    }
}

}  // namespace texelscope
