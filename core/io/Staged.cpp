#include "core/io/Staged.h"

#include <fcntl.h>

#include <cstdio>

#include "core/io/Output.h"

namespace texelscope {
namespace {

constexpr const char* stagingLock = "writer.lock";

/// Those of processes that were killed while they wrote.
void removeAbandonedBeside(const QString& own) {
    for (const QFileInfo& other : QFileInfo(own).dir().entryInfoList(
             {".texelscope-??????"}, QDir::Dirs | QDir::Hidden | QDir::NoSymLinks)) {
        QDir folder(other.filePath());
        QLockFile lock(folder.filePath(stagingLock));
        lock.setStaleLockTime(0);
        if (folder.exists(stagingLock) && lock.tryLock()) folder.removeRecursively();
    }
}

}  // namespace

std::filesystem::path Staged::Scratch::filesystemPath() const {
    return QFile::encodeName(path()).toStdString();
}

Staged::Staged(std::filesystem::path target)
    : m_target(std::move(target)),
      m_folder(QFile::decodeName((absolute(m_target).parent_path() / ".texelscope-XXXXXX").c_str())),
      m_lock(m_folder.filePath(stagingLock)) {
    if (!m_folder.isValid()) failToWrite(m_folder.errorString().toStdString());
    m_lock.tryLock();
    removeAbandonedBeside(m_folder.path());
}

void Staged::commit() const {
    if (renameat2(AT_FDCWD, path().c_str(), AT_FDCWD, m_target.c_str(), RENAME_EXCHANGE) == 0) return;
    // Network file systems cannot exchange, and a folder cannot be renamed over another. So the old one moves
    // aside, and comes back if the new one fails.
    const std::filesystem::path old = m_folder.filesystemPath() / "old";
    std::error_code error;
    std::error_code ignored;
    if (is_directory(m_target, ignored)) rename(m_target, old, ignored);
    rename(path(), m_target, error);
    if (!error) return;
    rename(old, m_target, ignored);
    failToWrite(error.message());
}

}  // namespace texelscope
