#pragma once

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QTimer>

#include <filesystem>
#include <set>

namespace texelscope {

/// Tells when files have changed on disk, and have then been left alone for a moment.
class FileWatch : public QObject {
    Q_OBJECT

public:
    using Files = std::set<std::filesystem::path>;

    FileWatch();

    /// Watches these and no others.
    void watch(const Files& files);

Q_SIGNALS:
    void changed(const texelscope::FileWatch::Files& files);

private:
    /// A file's size and time of change. A missing file has none.
    using Stamp = std::optional<std::pair<qint64, QDateTime>>;

    static Stamp stampOf(const std::filesystem::path& file);
    void renewWatches();
    void reportChanges();

    QFileSystemWatcher m_watcher;
    QTimer m_quiet;
    std::map<std::filesystem::path, Stamp> m_stamps;
};

}  // namespace texelscope
