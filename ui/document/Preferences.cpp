#include "ui/document/Preferences.h"

#include "core/io/store/PrivateFolder.h"
#include "core/view/Wording.h"

#include "core/engine/streaming/ReducedCopy.h"
#include "core/io/store/DiskCache.h"
#include <QFile>

namespace texelscope {
namespace {

/// Qt keeps the permissions of a settings file that exists, and would let all read a new one.
void createPrivately(const QSettings& settings) {
    QFile(settings.fileName()).open(QIODevice::NewOnly, QFile::ReadOwner | QFile::WriteOwner);
    makePrivate(stdPath(settings.fileName()));
}

}  // namespace

Preferences::Preferences(bool persistent) {
    if (!persistent) return;
    m_stored = std::make_unique<QSettings>("texelscope", "texelscope");
    createPrivateFolder(stdPath(m_stored->fileName()).parent_path());
    createPrivately(*m_stored);
    // Qt's file dialog keeps the folders that it has visited here.
    createPrivately(QSettings(QSettings::UserScope, "QtProject"));
    makePrivate(DiskCache(reducedCacheName).folder());
}

void Preferences::setValue(const QString& key, const QVariant& value) {
    if (m_stored)
        m_stored->setValue(key, value);
    else
        m_passing[key] = value;
}

void Preferences::addRecentFile(const QString& path) {
    constexpr int most = 10;
    QStringList paths = recentFiles();
    paths.removeAll(path);
    paths.prepend(path);
    setValue("recentFiles", QStringList(paths.mid(0, most)));
}

}  // namespace texelscope
