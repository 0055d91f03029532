#pragma once

#include "ui/models/Document.h"
#include "ui/models/Messages.h"

namespace texelscope {

/// Changes the current item's filter stack, and remembers each item's earlier ones.
class StackEditor : public QObject {
    Q_OBJECT

public:
    StackEditor(Document& document, Messages& messages);

    /// Throws Error, and changes nothing, if a step could then not run. A change that `continues` the one
    /// before, as a drag does, is undone with it.
    void edit(const std::function<void(Stack&)>& change, bool continues = false);
    /// The same, with a message in place of the exception.
    void tryEdit(const std::function<void(Stack&)>& change, bool continues = false);
    void add(const Step& step);

    bool canUndo(const Item& item) const { return !historyOf(item).past.empty(); }
    bool canRedo(const Item& item) const { return !historyOf(item).future.empty(); }
    void undo();
    void redo();

    /// Changes every entry of every item, in its history too.
    void rewrite(const std::function<void(StackEntry&)>& change);

Q_SIGNALS:
    void added();

private:
    struct History {
        std::vector<Stack> past;
        std::vector<Stack> future;
    };

    const History& historyOf(const Item& item) const;
    void travel(std::vector<Stack> History::* from, std::vector<Stack> History::* to);

    Document* m_document;
    Messages* m_messages;
    std::map<int, History> m_histories;
};

}  // namespace texelscope
