#pragma once

#include <QLockFile>
#include <QTemporaryDir>
#include <filesystem>

namespace texelscope {

/// A file or folder that is written under another name, and takes its own at `commit`. Failures are BadData.
class Staged {
public:
    explicit Staged(std::filesystem::path target);

    /// Nothing is there yet.
    std::filesystem::path path() const { return m_folder.filesystemPath() / "new"; }
    /// Replaces whatever has the name.
    void commit() const;

private:
    struct Scratch : QTemporaryDir {
        using QTemporaryDir::QTemporaryDir;
        std::filesystem::path filesystemPath() const;
    };

    std::filesystem::path m_target;
    Scratch m_folder;
    /// Tells another process that the folder is still in use.
    QLockFile m_lock;
};

}  // namespace texelscope
