#pragma once

#include "ui/document/Document.h"
#include "ui/document/Jobs.h"
#include <QImage>
#include <QTimer>

namespace texelscope {

/// Small pictures of the open items. They are drawn one at a time while the window has nothing else to do,
/// and only from images that are in memory anyway or are small.
class Thumbnails : public QObject {
    Q_OBJECT

public:
    Thumbnails(Document& document, Jobs& jobs);

    /// An item's thumbnail, which is null while there is none. Asking for one has it drawn or brought up to
    /// date.
    QImage of(int id);

Q_SIGNALS:
    void drawn();

private:
    struct Entry {
        QImage image;
        /// The key of the node that the image shows, and whether its item was ready.
        std::pair<std::string, bool> subject;
    };

    void drawNext();

    Document* m_document;
    Jobs* m_jobs;
    std::unordered_map<int, Entry> m_entries;
    /// The items whose thumbnails have been asked for and are out of date, newest last.
    std::vector<int> m_wanted;
    QTimer m_calm;
};

}  // namespace texelscope
