#pragma once

#include "ui/models/Document.h"

namespace texelscope {

/// Each item's earlier filter stacks and measurements.
class History : public QObject {
    Q_OBJECT

public:
    explicit History(Document& document);

    /// Changes those of the current item. A change that `continues` the one before, as a drag does, is undone
    /// with it.
    void edit(const std::function<void(ViewState&)>& change, bool continues);

    bool canUndo(const Item& item) const { return !recordOf(item).past.empty(); }
    bool canRedo(const Item& item) const { return !recordOf(item).future.empty(); }
    void undo() { travel(&Record::past, &Record::future); }
    void redo() { travel(&Record::future, &Record::past); }
    /// Undoes the last change for good.
    void retract();

    /// Changes every stack of every item, past, present and future.
    void rewriteStacks(const std::function<void(Stack&)>& change);

private:
    struct State {
        Stack stack;
        Measurements measurements;
    };
    struct Record {
        std::vector<State> past;
        std::vector<State> future;
    };

    const Record& recordOf(const Item& item) const;
    void travel(std::vector<State> Record::* from, std::vector<State> Record::* to);

    Document* m_document;
    std::map<int, Record> m_records;
};

}  // namespace texelscope
