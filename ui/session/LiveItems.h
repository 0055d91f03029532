#pragma once

#include "core/link/LinkService.h"
#include "core/link/Server.h"
#include "ui/session/LayerEditor.h"

#include <QTimer>

namespace texelscope {

/// Brings what running programs show into the document, at most once for each frame of the screen.
class LiveItems : public QObject {
    Q_OBJECT

public:
    LiveItems(Document& document, Loader& loader, LayerEditor& layers, Jobs& jobs, Messages& messages);

    /// At a socket that has been claimed. Without one, at the usual path once no other window has that.
    void listen(std::shared_ptr<const ListeningSocket> socket = {});

    /// Versions of what is on screen are coming in quick succession.
    bool isBusy() const { return m_calm.isActive(); }

    /// Has the list show which items were only on a GPU that has failed.
    void markLosses();

    /// The history of the current item, in at most so many stretches. It has no updates unless that is live.
    LiveHistory::Overview history(std::size_t mostStretches) const;
    /// Shows an update of the current item until further notice, or without one, the latest as they come.
    /// Items beside it that have had as many updates go along.
    void hold(std::optional<std::int64_t> update);

Q_SIGNALS:
    void historyChanged();
    /// An item that is on screen, but is not the current one, has a new version.
    void updatedBeside(int id);
    void busyChanged();
    /// Another start of the program has handed over its files.
    void attentionAsked();

private:
    struct Entry {
        int id = 0;
        /// The version that waits for the first look at an earlier one.
        std::shared_ptr<const Dataset> waiting;
        bool isLooking = false;
        std::string over;
        std::optional<bool> isLabels;
        bool awaitsOverlay = false;
        /// What the program has last asked for, and the part of that which is yet to be applied.
        LiveLook look;
        LiveLook pendingLook;
        /// Whether the user is looking at an earlier version.
        bool isHeld = false;
    };

    void takeNews();
    void place(const std::string& name);
    void arrive(const std::string& name, const Item& item);
    void layOver(Entry& entry);
    void applyLook(Entry& entry);
    bool isOnScreen(int id) const;
    void forgetVersions(const std::string& name, std::uint64_t before);
    void adoptRow(int row);
    void forgetRow(int row);
    void publishItems();

    Document* m_document;
    Loader* m_loader;
    LayerEditor* m_layers;
    Jobs* m_jobs;
    Messages* m_messages;
    std::map<std::string, Entry> m_entries;
    QTimer m_pace;
    QTimer m_calm;
    LinkService m_service;
    std::optional<Server> m_server;
};

}  // namespace texelscope
