#include "ui/session/Starts.h"

namespace texelscope {

std::shared_ptr<const InitialView> Starts::find(int id) const {
    const auto found = m_views.find(id);
    return found != m_views.end() ? found->second : nullptr;
}

InitialView Starts::viewFor(int id) const {
    const std::shared_ptr<const InitialView> kept = find(id);
    InitialView view = kept ? *kept : InitialView();
    view.isInWindow = true;
    view.others.clear();
    for (const auto& [name, otherId] : view.bindings)
        if (const Item* const other = m_document->find(otherId); other != nullptr && other->isComplete())
            view.others.push_back({.name = name, .node = other->graph.result()});
    return view;
}

void Starts::addSteps(Item& item) const {
    const std::shared_ptr<const InitialView> view = find(item.id);
    if (!view) return;
    for (const Step& step : view->steps) item.work.stack.push_back({step});
    item.work.bindings.insert(view->bindings.begin(), view->bindings.end());
}

void Starts::bringStepsForward(int id) {
    const std::shared_ptr<const InitialView> view = find(id);
    if (!view || view->steps.empty()) return;
    Item item = *m_document->find(id);
    addSteps(item);
    InitialView rest = *view;
    rest.steps.clear();
    set(id, std::make_shared<const InitialView>(std::move(rest)));
    m_document->replace(std::move(item));
}

}  // namespace texelscope
