#include "ui/models/Watcher.h"

#include <QDateTime>
#include <QFileInfo>
#include <set>

#include "ui/style/Wording.h"

namespace texelscope {

Watcher::Watcher(Document& document) : m_document(&document) {
    constexpr int quietMilliseconds = 120;
    m_quiet.setSingleShot(true);
    m_quiet.setInterval(quietMilliseconds);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_quiet, qOverload<>(&QTimer::start));
    // A busy folder must not keep putting off the news of one of its files.
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!m_quiet.isActive()) m_quiet.start();
    });
    connect(&m_quiet, &QTimer::timeout, this, &Watcher::reportChanges);
    connect(&document, &Document::rowsInserted, this, &Watcher::follow);
    connect(&document, &Document::rowsRemoved, this, &Watcher::follow);
    connect(&document, &Document::dataChanged, this, &Watcher::follow);
}

Watcher::Stamp Watcher::stampOf(const QString& path) {
    const QFileInfo info(path);
    return info.exists() ? Stamp({info.size(), info.metadataChangeTime()}) : std::nullopt;
}

/// A program that saves by renaming ends the watch on the file, so its folder is watched too.
void Watcher::follow() {
    std::map<QString, Stamp> stamps;
    QSet<QString> wanted;
    for (const Item& item : m_document->items())
        for (const std::filesystem::path& file : item.files) {
            const QString path = qtPath(file);
            const auto known = m_stamps.find(path);
            if (stamps[path] = known != m_stamps.end() ? known->second : stampOf(path); stamps[path])
                wanted << path;
            wanted << QFileInfo(path).absolutePath();
        }
    m_stamps = std::move(stamps);
    for (const QString& path : m_watcher.files() + m_watcher.directories())
        if (!wanted.remove(path)) m_watcher.removePath(path);
    if (!wanted.isEmpty()) m_watcher.addPaths(wanted.values());
}

void Watcher::reportChanges() {
    std::set<QString> changed;
    for (auto& [path, stamp] : m_stamps)
        if (const Stamp now = stampOf(path); std::exchange(stamp, now) != now && now) changed.insert(path);
    follow();
    if (!m_enabled) return;
    for (const Item& item : m_document->items())
        if (std::ranges::any_of(item.files, [&](const auto& file) { return changed.contains(qtPath(file)); }))
            Q_EMIT itemChanged(item.id);
}

}  // namespace texelscope
