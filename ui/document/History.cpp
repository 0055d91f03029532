#include "ui/document/History.h"
#include "core/scene/items/Scene.h"

namespace texelscope {

/// An entry holds the state that its item does not have now, so undoing and redoing both exchange the two.
class History::Entry : public QUndoCommand {
public:
    Entry(Document& document, int sceneId) : m_document(&document), m_sceneId(sceneId) {}

    virtual bool applies() const = 0;
    int sceneId() const { return m_sceneId; }
    /// Has the stack drop the entry after its next undo.
    void retire() const { m_isRetired = true; }

    void undo() override { travel(m_isRetired); }
    void redo() override { travel(false); }

protected:
    virtual void exchange() = 0;
    Document& document() const { return *m_document; }

private:
    void travel(bool isLast) {
        const bool isValid = applies();
        if (isValid) exchange();
        setObsolete(isLast || !isValid);
    }

    Document* m_document;
    int m_sceneId;
    mutable bool m_isRetired = false;
};

class History::WorkEntry final : public Entry {
public:
    WorkEntry(Document& document, const Edit& edit, Work other)
        : Entry(document, edit.sceneId), m_itemId(edit.itemId), m_other(std::move(other)) {}

    int itemId() const { return m_itemId; }
    /// The stack lends its entries only as constants.
    Work& other() const { return m_other; }

    bool applies() const override {
        const Item* const item = document().find(m_itemId);
        return item != nullptr && item->work != m_other;
    }

protected:
    void exchange() override {
        document().editItem(m_itemId, [this](Item& item) { std::swap(item.work, m_other); });
    }

private:
    int m_itemId;
    mutable Work m_other;
};

class History::LayersEntry final : public Entry {
public:
    LayersEntry(Document& document, int sceneId, Layers before, Layers after)
        : Entry(document, sceneId), m_present(std::move(before)), m_other(std::move(after)) {}

    bool applies() const override { return document().find(sceneId()) != nullptr; }

protected:
    void exchange() override {
        document().editItem(sceneId(), [this](Item& item) {
            for (Layers* const layers : {&m_present, &m_other})
                for (Layer& layer : *layers)
                    if (const Layer* const now = findLayer(item.view, layer.itemId)) layer = *now;
            // A running program may have added layers meanwhile.
            std::erase_if(item.view.layers, [this](const Layer& layer) {
                return std::ranges::count(m_present, layer.itemId, &Layer::itemId) +
                           std::ranges::count(m_other, layer.itemId, &Layer::itemId) >
                       0;
            });
            item.view.layers.insert(item.view.layers.begin(), m_other.begin(), m_other.end());
            std::swap(m_present, m_other);
        });
    }

private:
    Layers m_present;
    Layers m_other;
};

class History::ClosingEntry final : public Entry {
public:
    ClosingEntry(Document& document, std::weak_ptr<const void> closing, std::function<void()> reopen)
        : Entry(document, 0), m_closing(std::move(closing)), m_reopen(std::move(reopen)) {
        retire();
    }

    bool applies() const override { return !m_closing.expired(); }
    /// The items have been closed by the time that the entry is pushed.
    void redo() override {}

protected:
    void exchange() override { m_reopen(); }

private:
    std::weak_ptr<const void> m_closing;
    std::function<void()> m_reopen;
};

History::History(Document& document) : m_document(&document) {
    connect(&document, &Document::recalibrated, this, [this](int id, const Transform& map) {
        rewrite(id, [&](Work& work) { moveMeasurements(work.measurements, map); });
    });
}

const History::Entry& History::entryAt(int index) const {
    return dynamic_cast<const Entry&>(*m_stack.command(index));
}

bool History::edit(const Edit& edit, const std::function<void(Work&)>& change) {
    const Item* const item = m_document->find(edit.itemId);
    if (item == nullptr) return false;
    Work work = item->work;
    change(work);
    if (work == item->work) return false;
    const auto* const last =
        m_stack.canRedo() ? nullptr : dynamic_cast<const WorkEntry*>(m_stack.command(m_stack.index() - 1));
    if (edit.continues && last != nullptr && last->itemId() == edit.itemId)
        m_document->editItem(edit.itemId, [&](Item& edited) { edited.work = std::move(work); });
    else
        m_stack.push(new WorkEntry(*m_document, edit, std::move(work)));
    Q_EMIT changed();
    return true;
}

void History::edit(const std::function<void(Work&)>& change, bool continues) {
    if (const Item* const item = m_document->current()) edit({item->id, item->id, continues}, change);
}

void History::editLayers(int sceneId, const std::function<void(Layers&)>& change) {
    const Item* const scene = m_document->find(sceneId);
    if (scene == nullptr) return;
    Layers layers = scene->view.layers;
    change(layers);
    if (layers == scene->view.layers) return;
    m_stack.push(new LayersEntry(*m_document, sceneId, scene->view.layers, std::move(layers)));
    Q_EMIT changed();
}

void History::addClosing(const std::weak_ptr<const void>& closing, const std::function<void()>& reopen) {
    m_stack.push(new ClosingEntry(*m_document, closing, reopen));
    Q_EMIT changed();
}

bool History::canUndo() const {
    for (int index = m_stack.index() - 1; index >= 0; --index)
        if (entryAt(index).applies()) return true;
    return m_isWaiting;
}

bool History::canRedo() const {
    for (int index = m_stack.index(); index < m_stack.count(); ++index)
        if (entryAt(index).applies()) return true;
    return false;
}

void History::undo() {
    if (m_isWaiting) {
        ++m_waitingUndos;
        return;
    }
    for (bool isDone = false; !isDone && m_stack.canUndo();) {
        const int sceneId = entryAt(m_stack.index() - 1).sceneId();
        isDone = entryAt(m_stack.index() - 1).applies();
        m_stack.undo();
        if (isDone) Q_EMIT travelled(sceneId);
    }
    Q_EMIT changed();
}

void History::redo() {
    for (bool isDone = m_isWaiting; !isDone && m_stack.canRedo();) {
        const int sceneId = entryAt(m_stack.index()).sceneId();
        isDone = entryAt(m_stack.index()).applies();
        m_stack.redo();
        if (isDone) Q_EMIT travelled(sceneId);
    }
    Q_EMIT changed();
}

void History::retract() {
    if (!m_stack.canUndo()) return;
    entryAt(m_stack.index() - 1).retire();
    m_stack.undo();
    Q_EMIT changed();
}

void History::setWaiting(bool isWaiting) {
    m_isWaiting = isWaiting;
    while (!m_isWaiting && m_waitingUndos > 0) {
        --m_waitingUndos;
        undo();
    }
}

void History::rewrite(int id, const std::function<void(Work&)>& change) {
    for (int index = 0; index < m_stack.count(); ++index) {
        const auto* const entry = dynamic_cast<const WorkEntry*>(m_stack.command(index));
        if (entry != nullptr && (id == 0 || entry->itemId() == id)) change(entry->other());
    }
}

void History::rewriteStacks(const std::function<void(Stack&)>& change) {
    rewrite(0, [&](Work& work) { change(work.stack); });
    m_document->editEveryStack(change);
}

void History::forgetPainting(int id) {
    rewrite(id, [](Work& work) { work.painting = {}; });
    m_document->editItem(id, [](Item& item) { item.work.painting = {}; });
    Q_EMIT changed();
}

}  // namespace texelscope
