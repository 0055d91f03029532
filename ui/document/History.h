#pragma once

#include "ui/document/Document.h"
#include <QUndoStack>

namespace texelscope {

/// The window's one undo stack. It holds the edits of any item's work, those of which layers a scene has, and
/// the closing of items. An entry that can no longer apply, because its item is gone for good, is passed
/// over.
class History : public QObject {
    Q_OBJECT

public:
    /// An edit of an item's work.
    struct Edit {
        int itemId = 0;
        /// The item that was on screen, which is shown again when the edit is undone.
        int sceneId = 0;
        /// The edit goes on from the last one of that item, as a drag does, and is undone with it.
        bool continues = false;
    };

    explicit History(Document& document);

    /// Changes an item's work. Returns whether that has changed anything.
    bool edit(const Edit& edit, const std::function<void(Work&)>& change);
    /// Changes the current item's work.
    void edit(const std::function<void(Work&)>& change, bool continues);
    /// Adds, removes or reorders a scene's layers. Undoing that leaves the looks of the layers as they are by
    /// then.
    void editLayers(int sceneId, const std::function<void(Layers&)>& change);
    /// Adds a closing, which `reopen` undoes for as long as `closing` exists. It cannot be redone.
    void addClosing(const std::weak_ptr<const void>& closing, const std::function<void()>& reopen);

    bool canUndo() const;
    bool canRedo() const;
    void undo();
    void redo();
    /// Undoes the last edit for good.
    void retract();
    /// While items are being reopened, undoing waits for them.
    void setWaiting(bool isWaiting);

    /// Changes every stack of every item, past, present and future.
    void rewriteStacks(const std::function<void(Stack&)>& change);
    /// Drops an item's painting, past, present and future, once its file holds that.
    void forgetPainting(int id);

Q_SIGNALS:
    void changed();
    /// An edit that was made with this item on screen has been undone or redone.
    void travelled(int sceneId);

private:
    class Entry;
    class WorkEntry;
    class LayersEntry;
    class ClosingEntry;

    const Entry& entryAt(int index) const;
    /// Changes the work that the entries hold: for one item, or with the id 0, for all.
    void rewrite(int id, const std::function<void(Work&)>& change);

    Document* m_document;
    QUndoStack m_stack;
    bool m_isWaiting = false;
    int m_waitingUndos = 0;
};

}  // namespace texelscope
