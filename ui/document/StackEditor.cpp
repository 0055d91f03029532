#include "ui/document/StackEditor.h"

#include "ui/document/Jobs.h"

#include <fmt/format.h>

namespace texelscope {

void StackEditor::edit(const std::function<void(Stack&)>& change, bool continues) {
    editWithBindings([&](Stack& stack, Bindings&) { change(stack); }, continues);
}

void StackEditor::editWithBindings(const std::function<void(Stack&, Bindings&)>& change, bool continues) {
    if (m_document->current() == nullptr) return;
    const Work& before = m_document->current()->work;
    Stack stack = before.stack;
    Bindings bindings = before.bindings;
    change(stack, bindings);
    if (stack == before.stack && bindings == before.bindings) return;
    for (const StackEntry& entry : stack)
        if (entry.step.filter->check) entry.step.filter->check(entry.step);
    for (const auto& [name, id] : bindingsInUse(stack, bindings)) Q_EMIT aboutToRead(id);
    requireSound(*m_document->current(), stack, bindings);
    m_history->edit([&](Work& work) { std::tie(work.stack, work.bindings) = std::tie(stack, bindings); },
                    continues);
}

/// Refuses only what the edit itself breaks, so that an item with a fault can be mended one edit at a time.
void StackEditor::requireSound(const Item& item, const Stack& stack, const Bindings& bindings) const {
    const FindItem find = m_document->finder();
    const std::vector<int> readBefore = itemsReadBy(item);
    for (const auto& [name, id] : bindingsInUse(stack, bindings))
        if (std::ranges::count(readBefore, id) == 0 && idsBehind({id}, find).contains(item.id))
            throw Error(fmt::format("{} is made from this item, so reading it here would make a cycle.",
                                    find(id)->original->name));

    Item edited = item;
    std::tie(edited.work.stack, edited.work.bindings) = std::tie(stack, bindings);
    takeInputs(edited, find);
    const std::optional<ItemGraph::Fault> fault = ItemGraph(item.input, stack, edited.otherInputs).fault;
    if (!fault || fault->awaitsInput) return;
    const auto entry = std::ranges::find(stack, fault->stepId, &StackEntry::id);
    const bool wasBroken =
        !item.graph.indexOf(fault->stepId) && std::ranges::count(item.work.stack, *entry) > 0;
    if (!wasBroken) std::rethrow_exception(fault->failure);
}

void StackEditor::tryEdit(const std::function<void(Stack&)>& change, bool continues) {
    if (const std::exception_ptr failure = failureOf([&] { edit(change, continues); }))
        m_messages->post({Severity::Error, textOf(failure)});
}

void StackEditor::addAll(const Steps& steps) {
    Stack entries;
    for (const Step& step : steps) entries.push_back({step});
    tryEdit([&](Stack& stack) { stack.insert(stack.end(), entries.begin(), entries.end()); });
    const Item* const item = m_document->current();
    if (item != nullptr && std::ranges::count(item->work.stack, entries.back().id, &StackEntry::id) > 0)
        Q_EMIT added();
}

void StackEditor::rewrite(const std::function<void(StackEntry&)>& change) {
    m_history->rewriteStacks([&](Stack& stack) { std::ranges::for_each(stack, change); });
}

}  // namespace texelscope
