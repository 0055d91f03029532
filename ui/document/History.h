#pragma once

#include "ui/document/Document.h"

namespace texelscope {

/// Each item's earlier filter stacks, with the items that they read, and its earlier measurements.
class History : public QObject {
    Q_OBJECT

    struct State {
        Stack stack;
        Bindings bindings;
        Measurements measurements;
        /// When the item left this state, on the clock of `tick`.
        std::uint64_t time = 0;
    };
    struct Record {
        std::vector<State> past;
        std::vector<State> future;
    };

public:
    using Records = std::map<int, Record>;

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

    /// A time that is later than every change so far.
    std::uint64_t tick() { return ++m_clock; }
    /// The time of the change that `undo` would take back, or 0.
    std::uint64_t lastChangeOf(const Item& item) const {
        return canUndo(item) ? recordOf(item).past.back().time : 0;
    }

    /// `extract` and `merge` carry the records of items across their closing.
    Records extract(std::span<const int> ids);
    void merge(Records records) { m_records.merge(records); }

private:
    const Record& recordOf(const Item& item) const;
    void travel(std::vector<State> Record::* from, std::vector<State> Record::* to);

    Document* m_document;
    Records m_records;
    std::uint64_t m_clock = 0;
};

}  // namespace texelscope
