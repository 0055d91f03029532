#pragma once

#include "ui/session/Loader.h"

namespace texelscope {

/// Lays items over each other and side by side.
class LayerEditor : public QObject {
    Q_OBJECT

public:
    /// An item that is to become a layer of another's scene.
    struct Addition {
        int itemId = 0;
        int sceneId = 0;
        /// Without this, the item's values decide whether they are labels.
        std::optional<bool> isLabels;
        bool isUndoable = true;
        /// The layer that it goes under, or 0 for the top.
        int underId = 0;
    };

    LayerEditor(Document& document, History& history, Loader& loader, Jobs& jobs, Messages& messages);

    /// Reads the item, adds its layer, makes that the active one, and calls `then`.
    void add(const Addition& addition, const std::function<void()>& then = doNothing);
    /// Lays an item over another, or moves its layer there, and shows that scene.
    void layOver(const Addition& addition);
    /// Adds an empty label layer on the grid of the current item.
    void addBlank(const std::function<void()>& then = doNothing);
    /// Takes a layer out of a scene. Its item stays open.
    void remove(int sceneId, int itemId);
    /// Moves the current scene's active layer up or down by one place.
    void shiftActive(int places);
    void editLook(int sceneId, int itemId, const std::function<void(Layer&)>& change);

    /// Shows an item beside those on screen, or takes it from among them.
    void toggleBeside(int id);
    /// Shows the first of the open items side by side, starting with the current one.
    void showAllSideBySide();

private:
    void addAll(int sceneId, std::vector<int> ids, bool isUndoable);
    void take(const Addition& addition, const Layer& layer);

    // LayerOffers.cpp has the members that make offers.
    /// Offers to lay any labels among some newly listed items over the image that they go with.
    void offerPairs(std::vector<int> ids, int shownId);
    void offer(const std::vector<int>& ids, const std::set<int>& labelIds);

    Document* m_document;
    History* m_history;
    Loader* m_loader;
    Jobs* m_jobs;
    Messages* m_messages;
    /// The text of the offer that stands.
    QString m_offer;
};

}  // namespace texelscope
