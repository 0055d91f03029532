#pragma once

#include "ui/document/History.h"
#include "ui/document/Messages.h"

namespace texelscope {

/// Changes the current item's filter stack.
class StackEditor : public QObject {
    Q_OBJECT

public:
    StackEditor(Document& document, History& history, Messages& messages)
        : m_document(&document), m_history(&history), m_messages(&messages) {}

    /// Throws Error, and changes nothing, if a step could then not run. A change that `continues` the one
    /// before, as a drag does, is undone with it.
    void edit(const std::function<void(Stack&)>& change, bool continues = false);
    /// Edits as `edit` does, and may also change which items the steps read. A cycle is refused.
    void editWithBindings(const std::function<void(Stack&, Bindings&)>& change, bool continues = false);
    /// Edits as `edit` does, with a message in place of the exception.
    void tryEdit(const std::function<void(Stack&)>& change, bool continues = false);
    void add(const Step& step) { addAll({step}); }
    /// Adds steps after the others, as one edit.
    void addAll(const Steps& steps);

    /// Changes every entry of every item, in its history too.
    void rewrite(const std::function<void(StackEntry&)>& change);

Q_SIGNALS:
    void added();
    /// A step is about to read this item, which should first get any steps that it awaits.
    void aboutToRead(int id);

private:
    void requireSound(const Item& item, const Stack& stack, const Bindings& bindings) const;

    Document* m_document;
    History* m_history;
    Messages* m_messages;
};

}  // namespace texelscope
