#pragma once

#include "ui/document/Document.h"
#include "ui/document/FileWatch.h"

namespace texelscope {

/// Tells when the files of open items have changed.
class Watcher : public QObject {
    Q_OBJECT

public:
    explicit Watcher(Document& document);

    bool isEnabled() const { return m_enabled; }
    void setEnabled(bool enabled) { m_enabled = enabled; }

Q_SIGNALS:
    void itemsChanged(const std::vector<int>& ids);

private:
    void follow();
    void report(const FileWatch::Files& changed);

    Document* m_document;
    FileWatch m_watch;
    bool m_enabled = true;
};

}  // namespace texelscope
