#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

#include "ui/models/Document.h"

namespace texelscope {

/// Tells when the files of open items have changed on disk, and have then been left alone for a moment.
class Watcher : public QObject {
    Q_OBJECT

public:
    explicit Watcher(Document& document);

    void setEnabled(bool enabled) { m_enabled = enabled; }

Q_SIGNALS:
    void itemChanged(int id);

private:
    /// A file's size and time of change. A missing file has none.
    using Stamp = std::optional<std::pair<qint64, QDateTime>>;

    static Stamp stampOf(const QString& path);
    void follow();
    void reportChanges();

    Document* m_document;
    QFileSystemWatcher m_watcher;
    QTimer m_quiet;
    std::map<QString, Stamp> m_stamps;
    bool m_enabled = true;
};

}  // namespace texelscope
