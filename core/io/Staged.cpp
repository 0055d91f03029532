#include "core/io/Staged.h"

#include <fmt/format.h>

#include "core/data/Errors.h"

namespace texelscope {
namespace {

[[noreturn]] void failToStage(const std::string& reason) {
    throw BadData(fmt::format(
        "it cannot be written: {}. Check the folder, its permissions and its free space.", reason));
}

}  // namespace

std::filesystem::path Staged::Scratch::filesystemPath() const {
    return QFile::encodeName(path()).toStdString();
}

Staged::Staged(std::filesystem::path target)
    : m_target(std::move(target)),
      m_folder(QFile::decodeName((absolute(m_target).parent_path() / ".texelscope-XXXXXX").c_str())) {
    if (!m_folder.isValid()) failToStage(m_folder.errorString().toStdString());
}

void Staged::commit() const {
    // A folder cannot be renamed over another, so the old one moves aside, and comes back if the new one
    // fails.
    const std::filesystem::path old = m_folder.filesystemPath() / "old";
    std::error_code error;
    std::error_code ignored;
    if (is_directory(m_target, ignored)) rename(m_target, old, ignored);
    rename(path(), m_target, error);
    if (!error) return;
    rename(old, m_target, ignored);
    failToStage(error.message());
}

}  // namespace texelscope
