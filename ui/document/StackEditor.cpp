#include "ui/document/StackEditor.h"

#include "ui/document/Jobs.h"

namespace texelscope {

void StackEditor::edit(const std::function<void(Stack&)>& change, bool continues) {
    const Item* const item = m_document->current();
    if (item == nullptr) return;
    Stack stack = item->view.stack;
    change(stack);
    if (stack == item->view.stack) return;
    for (const StackEntry& entry : stack)
        if (entry.step.filter->check) entry.step.filter->check(entry.step);
    ImageRequest{.dataset = item->original, .steps = runningSteps(stack)}.described();

    m_history->edit([&](ViewState& view) { view.stack = std::move(stack); }, continues);
}

void StackEditor::tryEdit(const std::function<void(Stack&)>& change, bool continues) {
    if (const std::exception_ptr failure = failureOf([&] { edit(change, continues); }))
        m_messages->post({Severity::Error, textOf(failure)});
}

void StackEditor::add(const Step& step) {
    tryEdit([&](Stack& stack) { stack.push_back({step}); });
    Q_EMIT added();
}

void StackEditor::rewrite(const std::function<void(StackEntry&)>& change) {
    m_history->rewriteStacks([&](Stack& stack) { std::ranges::for_each(stack, change); });
}

}  // namespace texelscope
