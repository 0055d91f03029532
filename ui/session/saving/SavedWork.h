#pragma once

#include "core/view/WorkSummary.h"
#include "ui/session/saving/Restorer.h"

namespace texelscope {

/// Remembers the work that the last saved or opened workspace holds, and so knows what is unsaved.
class SavedWork {
public:
    /// The work on each item that a workspace lists, by id.
    using Record = std::unordered_map<int, WorkSummary>;

    /// What closing some items would lose.
    struct Loss {
        bool isEmpty() const { return lines.isEmpty(); }

        /// One for each item.
        QStringList lines;
        bool canBeSaved = false;
        bool includesLive = false;
    };

    SavedWork(const Document& document, const Loader& loader, const Restorer& restorer)
        : m_document(&document), m_loader(&loader), m_restorer(&restorer) {}

    /// What a workspace would hold if it were saved now.
    Record record() const;
    void setRecord(Record record) { m_record = std::move(record); }

    /// Whether any item of that workspace is still open.
    bool isInUse() const;
    /// Whether that workspace is in use, and saving it again would change its items or the work on them.
    bool differsFromWorkspace() const;
    /// Whether the document differs from its workspace, or there is work that no workspace holds.
    bool isModified() const;
    /// What is unsaved on some open or absent items.
    Loss lossOf(std::span<const int> ids) const;

private:
    WorkSummary workOn(const Item& item) const;

    const Document* m_document;
    const Loader* m_loader;
    const Restorer* m_restorer;
    Record m_record;
};

}  // namespace texelscope
