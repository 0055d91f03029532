#include "ui/document/FileWatch.h"

#include "core/view/Wording.h"

#include <QFileInfo>

namespace texelscope {

FileWatch::FileWatch() {
    constexpr int quietMilliseconds = 120;
    m_quiet.setSingleShot(true);
    m_quiet.setInterval(quietMilliseconds);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_quiet, qOverload<>(&QTimer::start));
    // A busy folder must not keep putting off the news of one of its files.
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!m_quiet.isActive()) m_quiet.start();
    });
    connect(&m_quiet, &QTimer::timeout, this, &FileWatch::reportChanges);
}

FileWatch::Stamp FileWatch::stampOf(const std::filesystem::path& file) {
    const QFileInfo info(qtPath(file));
    return info.exists() ? Stamp({info.size(), info.metadataChangeTime()}) : std::nullopt;
}

void FileWatch::watch(const Files& files) {
    if (std::ranges::equal(files, m_stamps, {}, {},
                           [](const auto& entry) -> const auto& { return entry.first; }))
        return;
    std::erase_if(m_stamps, [&](const auto& entry) { return !files.contains(entry.first); });
    for (const std::filesystem::path& file : files)
        if (!m_stamps.contains(file)) m_stamps[file] = stampOf(file);
    renewWatches();
}

/// A program that saves by renaming ends the watch on the file, so its folder is watched too.
void FileWatch::renewWatches() {
    QSet<QString> wanted;
    for (const auto& [file, stamp] : m_stamps) {
        if (stamp) wanted << qtPath(file);
        wanted << QFileInfo(qtPath(file)).absolutePath();
    }
    QStringList unwanted;
    for (const QString& path : m_watcher.files() + m_watcher.directories())
        if (!wanted.remove(path)) unwanted << path;
    if (!unwanted.isEmpty()) m_watcher.removePaths(unwanted);
    if (!wanted.isEmpty()) m_watcher.addPaths(wanted.values());
}

void FileWatch::reportChanges() {
    Files files;
    for (auto& [file, stamp] : m_stamps)
        if (const Stamp now = stampOf(file); std::exchange(stamp, now) != now && now) files.insert(file);
    renewWatches();
    Q_EMIT changed(files);
}

}  // namespace texelscope
