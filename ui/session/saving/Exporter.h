#pragma once

#include "core/view/export/Export.h"
#include "ui/session/Loader.h"
#include "ui/session/saving/Overwriting.h"

namespace texelscope {

/// Writes files for the user. It asks about every file that a write would replace, and refuses to destroy one
/// that an open item is read from, unless that item's painted labels are to replace it.
class Exporter : public QObject {
    Q_OBJECT

public:
    using Write = std::function<Warnings(const Task&)>;

    Exporter(Document& document, Loader& loader, Jobs& jobs, Messages& messages)
        : m_document(&document), m_loader(&loader), m_jobs(&jobs), m_messages(&messages) {}

    /// Writes an item after its filters, or its error map.
    void exportItem(const Item& item, const std::filesystem::path& path,
                    ExportSubject subject = ExportSubject::Result);
    /// Has a reader thread call `write`, which writes that one file.
    void exportFile(const std::filesystem::path& path, const Write& write);

Q_SIGNALS:
    /// An item's file has been replaced by one that holds this painting of it.
    void paintingSaved(int id, const texelscope::Painting& painting);

private:
    struct Request {
        std::filesystem::path path;
        /// Lists the files that the write would replace.
        std::function<FileList()> replaced;
        Write write;
        std::function<void()> ended = [] {};
        /// The item whose painted labels go into its own file, or 0.
        int savedId = 0;
        Painting painting;
    };

    void start(const Request& request, const FileList& allowed);

    Document* m_document;
    Loader* m_loader;
    Jobs* m_jobs;
    Messages* m_messages;
};

}  // namespace texelscope
