#include "ui/models/Preferences.h"

namespace texelscope {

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
