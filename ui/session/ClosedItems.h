#pragma once

#include "ui/session/saving/Workspaces.h"

#include <deque>

namespace texelscope {

/// Closes items for the user, and remembers the latest closings so that they can be undone.
class ClosedItems : public QObject {
    Q_OBJECT

public:
    ClosedItems(Document& document, History& history, Loader& loader, Restorer& restorer,
                Workspaces& workspaces, Jobs& jobs, Messages& messages)
        : m_document(&document), m_history(&history), m_loader(&loader), m_restorer(&restorer),
          m_workspaces(&workspaces), m_jobs(&jobs), m_messages(&messages) {}

    /// Asks first if the items have unsaved work, and calls `then` once they are closed. The ids are in the
    /// order of the list.
    void close(const std::vector<int>& ids, const Workspaces::Then& then = doNothing);

    bool canReopen() const { return !m_closings.empty(); }

    /// Undoes the last closing.
    void reopen();

Q_SIGNALS:
    void changed();

private:
    struct Closing {
        /// The items that have files. These are opened again, so they hold no data meanwhile.
        Workspace stored;
        /// The live items, whose data nothing could read again.
        std::vector<Item> live;
        /// The row of each item, by id.
        std::map<int, int> rows;
        /// The relations of the items that stayed open and referred to a closed one, by id.
        std::map<int, Restorer::Relations> relations;
        /// Exists while the closing can be undone, which the history watches.
        std::shared_ptr<const bool> isListed;
    };

    void remember(const std::vector<int>& ids);
    void keep(const std::shared_ptr<Closing>& closing);
    void warnOfReaders(const std::vector<int>& ids);
    void keepLive(Closing& closing, const Item& item);
    void forgetOldest();
    void bringBack(Closing& closing, std::vector<RestoredItem> restoredItems);

    Document* m_document;
    History* m_history;
    Loader* m_loader;
    Restorer* m_restorer;
    Workspaces* m_workspaces;
    Jobs* m_jobs;
    Messages* m_messages;
    /// The message about items that read closed ones.
    QString m_warning;
    /// Oldest first.
    std::deque<std::shared_ptr<Closing>> m_closings;
    /// How many have been asked back, of which the first is being read.
    int m_reopenings = 0;
};

}  // namespace texelscope
