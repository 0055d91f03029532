#include "core/view/workspace/WorkspaceView.h"
#include "core/scene/items/ItemObjects.h"
#include "core/scene/items/ObjectListing.h"
#include "core/scene/items/Pairing.h"
#include "core/scene/items/Scene.h"
#include "core/scene/opening/InitialView.h"
#include "core/view/looks/Theme.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

/// The items that a stored one draws or reads.
std::vector<int> idsNeededBy(const StoredItem& stored, bool isOnScreen) {
    std::vector<int> ids = Workspace{.items = {stored}}.itemsRead();
    if (!stored.view || !isOnScreen) return ids;
    for (const Layer& layer : stored.view->layers)
        if (layer.isVisible) ids.push_back(layer.itemId);
    ids.insert(ids.end(), {stored.view->comparing.referenceId, stored.view->objects.valuesId});
    return ids;
}

/// Measures an item's objects, if a column of their table colours them.
void colourObjects(Item& item, const Item* values, DeviceContext& context, const Task& task) {
    ObjectsView& objects = item.view.objects;
    const Item* const listed = listedItemOf(item);
    if (listed == nullptr || objects.colourColumn.empty()) return;
    const MeasuredImages images = MeasuredImages::of(
        labelsOf(*listed).node, values != nullptr ? values->graph.result() : valuesUnder(item),
        listedImageOf(item));
    const ObjectListing listing(images,
                                std::make_shared<const ObjectTable>(ObjectTable::of(context, images, task)),
                                {}, {.colourColumn = objects.colourColumn});
    std::tie(objects.colours, objects.colourRange) = std::tie(listing.colours, listing.colourRange);
}

}  // namespace

WorkspaceView::WorkspaceView(const std::filesystem::path& path, const Task& task, bool mayConnect)
    : m_path(path), m_workspace(readWorkspace(path)) {
    std::vector<StoredItem>& stored = m_workspace.items;
    if (stored.empty()) throw FileError(path.string(), "it has no items.");
    if (std::ranges::count(stored, m_workspace.current, &StoredItem::id) == 0)
        m_workspace.current = stored.front().id;
    std::vector<int> needed = idsOnScreen();
    const std::size_t onScreen = needed.size();
    for (std::size_t index = 0; index < needed.size(); ++index)
        if (const auto item = std::ranges::find(stored, needed[index], &StoredItem::id); item != stored.end())
            for (const int id : idsNeededBy(*item, index < onScreen))
                if (std::ranges::count(needed, id) == 0) needed.push_back(id);
    std::erase_if(stored, [&](const StoredItem& item) { return std::ranges::count(needed, item.id) == 0; });
    for (StoredItem& item : stored) item.mayConnect = mayConnect;

    for (RestoredItem& restored : restoreItems(m_workspace, task)) {
        if (restored.awaitsConnection)
            throw FileError(path.string(), restored.faults.front() + " Add --connect to allow that.");
        if (!restored.faults.empty()) throw FileError(path.string(), restored.faults.front());
        for (const StackEntry& entry : restored.item->work.stack)
            if (entry.awaitsPermission)
                throw FileError(
                    path.string(),
                    fmt::format("it runs the kernel {}, which only the window can ask you to trust.",
                                entry.step.filter->kernel->path.string()));
        restored.item->requireComplete();
        restored.item->neurological = m_workspace.neurological;
        m_items[restored.stored.id] = std::move(*restored.item);
    }
}

std::vector<int> WorkspaceView::idsOnScreen() const {
    std::vector<int> beside = m_workspace.sideBySide;
    std::erase_if(beside,
                  [&](int id) { return std::ranges::count(m_workspace.items, id, &StoredItem::id) == 0; });
    return std::ranges::count(beside, m_workspace.current) > 0 ? beside : std::vector{m_workspace.current};
}

const Item* WorkspaceView::find(int id) const {
    return m_items.contains(id) ? &m_items.at(id) : nullptr;
}

std::vector<std::filesystem::path> WorkspaceView::files() const {
    std::vector files{m_path};
    for (const auto& [id, item] : m_items) files.insert(files.end(), item.files.begin(), item.files.end());
    return files;
}

std::vector<Item> WorkspaceView::itemsOnScreen(const std::function<void(Item&)>& change,
                                               DeviceContext& context, const Task& task) {
    for (auto& [id, item] : m_items)
        if (!item.ready) item = withInitialLook(std::move(item), false, context, task);
    std::vector<Item> items;
    for (const int id : idsOnScreen()) {
        Item& item = items.emplace_back(m_items.at(id));
        change(item);
        item.confineView();
        followLayers(item, std::bind_front(&WorkspaceView::find, this));
        followReference(item, find(item.view.comparing.referenceId));
        colourObjects(item, find(item.view.objects.valuesId), context, task);
    }
    return items;
}

std::vector<Shot> WorkspaceView::shotsOf(const std::vector<Item>& items) const {
    std::vector<Shot> shots;
    for (const Item& item : items)
        for (const int pane : items.size() > 1 ? std::vector{PaneAxes::mainAxisOf(item)} : panesOf(item))
            shots.push_back({item, pane, m_workspace.paneSize, true, m_workspace.pixelRatio, theme().canvas,
                             items.size() > 1});
    return shots;
}

}  // namespace texelscope
