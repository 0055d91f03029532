#include "ui/session/saving/Restorer.h"

#include "core/view/Wording.h"

namespace texelscope {
namespace {

constexpr std::string_view locateKey = "locate";

}  // namespace

StoredItem Restorer::store(const Item& item) const {
    const std::shared_ptr<const InitialView> start = m_loader->starts().find(item.id);
    if ((!start || start->steps.empty()) && !m_relations.contains(item.id)) return storedOf(item);
    Item whole = item;
    m_loader->starts().addSteps(whole);
    rejoin(item.id, whole.view, [this](int other) { return m_absent.contains(other); });
    return storedOf(whole);
}

Workspace Restorer::snapshot() const {
    Workspace workspace{.current = m_loader->chosen(),
                        .sideBySide = m_document->sideBySide(),
                        .paneSize = m_document->paneSize,
                        .pixelRatio = m_document->pixelRatio,
                        .neurological = m_document->isNeurological()};
    workspace.items.reserve(m_document->items().size() + m_absent.size());
    for (const Item& item : m_document->items())
        if (!item.isLive()) workspace.items.push_back(store(item));
    for (const auto& [id, absent] : m_absent) workspace.items.push_back(absent.stored);
    return workspace;
}

void Restorer::expect(int id, const Relations& relations) {
    if (relations.referenceId == 0 && relations.layers.empty()) return;
    Relations& expected = m_relations[id];
    if (relations.referenceId != 0) expected.referenceId = relations.referenceId;
    expected.layers.insert(expected.layers.begin(), relations.layers.begin(), relations.layers.end());
}

/// Gives a view its expected reference and layers again, where those are wanted items.
void Restorer::rejoin(int id, ViewState& view, const std::function<bool(int)>& isWanted) const {
    const auto found = m_relations.find(id);
    if (found == m_relations.end()) return;
    const auto& [referenceId, layers] = found->second;
    if (view.comparing.referenceId == 0 && isWanted(referenceId)) view.comparing.referenceId = referenceId;
    for (std::ptrdiff_t index = 0; index < std::ssize(layers); ++index)
        if (const Layer& layer = layers[index];
            isWanted(layer.itemId) && std::ranges::count(view.layers, layer.itemId, &Layer::itemId) == 0)
            view.layers.insert(view.layers.begin() + std::min(index, std::ssize(view.layers)), layer);
}

void Restorer::renumber(std::vector<RestoredItem>& restoredItems, int& current,
                        std::vector<int>& sideBySide) {
    std::map<int, int> ids;
    const auto renew = [&](int& id) {
        if (id != 0 && !ids.contains(id)) ids[id] = m_document->newId();
        id = ids[id];
    };
    const auto renewIn = [&](ViewState& view) {
        renew(view.comparing.referenceId);
        renew(view.objects.valuesId);
        renew(view.objects.wholeId);
        for (Layer& layer : view.layers) renew(layer.itemId);
    };
    renew(current);
    std::ranges::for_each(sideBySide, renew);
    for (RestoredItem& restored : restoredItems) {
        StoredItem& stored = restored.stored;
        if (stored.rangeGroup == 0) stored.rangeGroup = stored.id;
        renew(stored.id);
        renew(stored.rangeGroup);
        for (auto& [name, id] : stored.bindings) renew(id);
        if (stored.origin) renew(stored.origin->itemId);
        if (stored.view) renewIn(*stored.view);
        if (!restored.item) continue;
        std::tie(restored.item->id, restored.item->rangeGroup) = std::tie(stored.id, stored.rangeGroup);
        restored.item->work.bindings = stored.bindings;
        restored.item->origin = stored.origin;
        renewIn(restored.item->view);
    }
}

void Restorer::report(const RestoredItem& restored) {
    if (restored.awaitsConnection) {
        m_messages->post({Severity::Warning, qt(restored.faults.front()), tr("Connect"),
                          [this, question = restored.faults.front()] { allowConnection(question); }});
        return;
    }
    for (const std::string& fault : restored.faults)
        m_messages->post(restored.item
                             ? Message{Severity::Warning, qt(fault)}
                             : Message{Severity::Error,
                                       qt(fault),
                                       tr("Locate…"),
                                       [this, wanted = restored.wanted] { Q_EMIT needsLocating(wanted); },
                                       {},
                                       {},
                                       "missing item"});
    if (!restored.item || !restored.item->ready) return;
    for (const Warning& warning : restored.item->original->warnings)
        m_messages->post(messageOf(warning, restored.item->original->name));
}

void Restorer::admit(std::vector<RestoredItem> restoredItems, int current, std::optional<int> row) {
    std::vector<Item> items;
    items.reserve(restoredItems.size());
    std::set<int> admitted;
    for (RestoredItem& restored : restoredItems) {
        report(restored);
        const int id = restored.stored.id;
        if (!restored.item) {
            m_absent.emplace(id, std::move(restored));
            continue;
        }
        if (const auto& view = restored.stored.view) expect(id, {view->comparing.referenceId, view->layers});
        admitted.insert(id);
        items.push_back(std::move(*restored.item));
    }
    std::vector<Item> related;
    for (const auto& [id, relations] : m_relations)
        if (const Item* const item = m_document->find(id))
            rejoin(id, related.emplace_back(*item).view, [&](int other) { return admitted.contains(other); });
    if (m_absent.empty()) m_relations.clear();
    askToRunKernels(items);
    const int firstId = items.empty() ? 0 : items.front().id;
    m_document->insert(std::move(items), row);
    m_document->replaceAll(std::move(related));
    if (m_document->find(current) != nullptr)
        m_loader->show(current);
    else if (m_loader->chosen() == 0 && m_document->rowCount() > 0)
        m_loader->show(firstId != 0 ? firstId : m_document->items().front().id);
    Q_EMIT absentChanged();
}

void Restorer::askToRunKernels(const std::vector<Item>& items) {
    QStringList files;
    std::vector<std::filesystem::path> held;
    for (const Item& item : items)
        for (const StackEntry& entry : item.work.stack) {
            if (!entry.awaitsPermission) continue;
            held.push_back(entry.step.filter->kernel->path);
            files << qtPath(held.back());
        }
    if (held.empty()) return;
    files.removeDuplicates();
    // The message may outlast its workspace, so it only allows the files that it names.
    const auto allow = [held](Stack& stack) {
        for (StackEntry& entry : stack)
            if (entry.awaitsPermission && std::ranges::count(held, entry.step.filter->kernel->path) > 0)
                entry.enabled = std::exchange(entry.awaitsPermission, false);
    };
    m_messages->post(
        {Severity::Warning,
         tr("This workspace wants to run code on your GPU: %1. It stays switched off unless you trust it.")
             .arg(files.join(", ")),
         tr("Run it"), [this, allow] { m_document->editEveryStack(allow); }});
}

std::optional<std::filesystem::path> Restorer::firstWanted() const {
    return m_absent.empty() ? std::nullopt : std::optional(m_absent.begin()->second.wanted);
}

void Restorer::locate(const std::filesystem::path& wanted, const std::filesystem::path& found) {
    reopenAbsent(tr("Opening %1").arg(qt(displayName(found))),
                 [=](Workspace& workspace) { relocate(workspace, wanted, found); });
}

void Restorer::allowConnection(const std::string& question) {
    for (auto& [id, absent] : m_absent)
        absent.stored.mayConnect = absent.stored.mayConnect || absent.faults.front() == question;
    reopenAbsent(tr("Connecting"), [](Workspace&) {});
}

void Restorer::reopenAbsent(const QString& title, const std::function<void(Workspace&)>& change) {
    Workspace workspace;
    for (const auto& [id, absent] : m_absent) workspace.items.push_back(absent.stored);
    const auto work = [=, open = itemsBehind(workspace.itemsRead(), m_document->finder())](const Task& task) {
        Workspace changed = workspace;
        change(changed);
        return restoreItems(changed, task, open);
    };
    m_jobs->read({title, {.key = std::string(locateKey)}}, work,
                 [this](std::vector<RestoredItem> restoredItems) {
                     withdrawQuestions();
                     for (const RestoredItem& restored : restoredItems) m_absent.erase(restored.stored.id);
                     admit(std::move(restoredItems), 0);
                 });
}

void Restorer::withdrawQuestions() {
    for (const auto& [id, absent] : m_absent) m_messages->dismiss(qt(absent.faults.front()));
}

void Restorer::forgetAbsent() {
    m_jobs->abandon(locateKey);
    withdrawQuestions();
    m_absent.clear();
    m_relations.clear();
    Q_EMIT absentChanged();
}

}  // namespace texelscope
