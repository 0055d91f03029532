#pragma once

#include <QSettings>

#include <memory>

namespace texelscope {

/// What is remembered between runs. It lasts only as long as this object, unless it is persistent.
class Preferences {
public:
    explicit Preferences(bool persistent);

    QVariant value(const QString& key) const {
        return m_stored ? m_stored->value(key) : m_passing.value(key);
    }
    void setValue(const QString& key, const QVariant& value);

    /// Newest first.
    QStringList recentFiles() const { return value("recentFiles").toStringList(); }
    void addRecentFile(const QString& path);

    bool wheelZooms() const { return value("wheelZooms").toBool(); }

private:
    std::unique_ptr<QSettings> m_stored;
    QVariantHash m_passing;
};

}  // namespace texelscope
