#include "ui/models/StackEditor.h"

#include "ui/models/Jobs.h"

namespace texelscope {

StackEditor::StackEditor(Document& document, Messages& messages)
    : m_document(&document), m_messages(&messages) {
    connect(&document, &Document::rowsRemoved, this, [this] {
        std::erase_if(m_histories,
                      [this](const auto& entry) { return m_document->find(entry.first) == nullptr; });
    });
}

void StackEditor::edit(const std::function<void(Stack&)>& change, bool continues) {
    const Item* const item = m_document->current();
    if (item == nullptr) return;
    Stack stack = item->view.stack;
    change(stack);
    if (stack == item->view.stack) return;
    for (const StackEntry& entry : stack)
        if (entry.step.filter->check) entry.step.filter->check(entry.step);
    ImageRequest{.dataset = item->original, .steps = runningSteps(stack)}.described();

    History& history = m_histories[item->id];
    if (!continues || history.past.empty()) history.past.push_back(item->view.stack);
    history.future.clear();
    m_document->edit([&](ViewState& view) { view.stack = std::move(stack); });
}

void StackEditor::tryEdit(const std::function<void(Stack&)>& change, bool continues) {
    if (const std::exception_ptr failure = failureOf([&] { edit(change, continues); }))
        m_messages->post({Severity::Error, textOf(failure)});
}

void StackEditor::add(const Step& step) {
    tryEdit([&](Stack& stack) { stack.push_back({step}); });
    Q_EMIT added();
}

void StackEditor::undo() {
    travel(&History::past, &History::future);
}
void StackEditor::redo() {
    travel(&History::future, &History::past);
}

void StackEditor::travel(std::vector<Stack> History::* from, std::vector<Stack> History::* to) {
    m_document->editItem([&](Item& item) {
        History& history = m_histories[item.id];
        if ((history.*from).empty()) return;
        (history.*to).push_back(std::exchange(item.view.stack, (history.*from).back()));
        (history.*from).pop_back();
    });
}

const StackEditor::History& StackEditor::historyOf(const Item& item) const {
    static const History none;
    const auto found = m_histories.find(item.id);
    return found != m_histories.end() ? found->second : none;
}

void StackEditor::rewrite(const std::function<void(StackEntry&)>& change) {
    const auto changeAll = [&](Stack& stack) { std::ranges::for_each(stack, change); };
    for (auto& [id, history] : m_histories) {
        std::ranges::for_each(history.past, changeAll);
        std::ranges::for_each(history.future, changeAll);
    }
    m_document->editEveryStack(changeAll);
}

}  // namespace texelscope
