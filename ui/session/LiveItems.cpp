#include "ui/session/LiveItems.h"

#include "core/engine/live/LiveSource.h"
#include "core/scene/items/Scene.h"
#include "core/view/Wording.h"

namespace texelscope {
namespace {

void takeLiveLook(ToneMapping& tone, const LiveLook& look) {
    if (look.range) tone.setRange(*look.range);
    if (!look.colourMap.empty()) tone.colourMap = look.colourMap;
}

void takeLiveLook(ViewState& view, const LiveLook& look) {
    takeLiveLook(view.valueTone, look);
    if (!look.range) return;
    view.fittedRange.reset();
    for (ChannelLook& channel : view.looks) channel.range = *look.range;
    if (!view.transfer.followsRange) view.transfer = {};
}

}  // namespace

LiveItems::LiveItems(Document& document, Loader& loader, LayerEditor& layers, Jobs& jobs, Messages& messages)
    : m_document(&document), m_loader(&loader), m_layers(&layers), m_jobs(&jobs), m_messages(&messages),
      m_service(jobs.engine(),
                [this] { QMetaObject::invokeMethod(this, &LiveItems::takeNews, Qt::QueuedConnection); }) {
    m_pace.setSingleShot(true);
    m_pace.setInterval(16);
    m_calm.setSingleShot(true);
    m_calm.setInterval(250);
    connect(&m_pace, &QTimer::timeout, this, &LiveItems::takeNews);
    connect(&m_calm, &QTimer::timeout, this, &LiveItems::busyChanged);
    connect(&document, &Document::changed, this, &LiveItems::publishItems);
    connect(&document, &Document::rowsInserted, this, [this](const QModelIndex&, int first, int last) {
        for (int row = first; row <= last; ++row) adoptRow(row);
    });
    connect(&document, &Document::rowsAboutToBeRemoved, this,
            [this](const QModelIndex&, int first, int last) {
                for (int row = first; row <= last; ++row) forgetRow(row);
            });
}

void LiveItems::listen(std::shared_ptr<const ListeningSocket> socket) {
    try {
        if (!socket) socket = ListeningSocket::claim(linkSocketPath());
    } catch (const Error& error) {
        m_messages->post({Severity::Warning, qt(error.what())});
        return;
    }
    if (socket)
        m_server.emplace(std::move(socket), std::bind_front(&LinkService::serve, &m_service));
    else
        QTimer::singleShot(1000, this, [this] { listen(); });
}

void LiveItems::takeNews() {
    if (m_pace.isActive()) return;
    const auto [shown, paths] = m_service.takeNews();
    if (!shown.empty()) m_pace.start();
    for (const auto& [dataset, over, isLabels, look] : shown) {
        Entry& entry = m_entries[dataset->name];
        // Another run of the program ends the hold.
        if (entry.isHeld) entry.isHeld = m_service.historyOf(dataset->name, 1).held.has_value();
        if (!entry.isHeld) entry.waiting = dataset;
        // What the program repeats with every update does not undo the user's changes.
        if (look.range && std::exchange(entry.look.range, look.range) != look.range)
            entry.pendingLook.range = look.range;
        if (!look.colourMap.empty() && std::exchange(entry.look.colourMap, look.colourMap) != look.colourMap)
            entry.pendingLook.colourMap = look.colourMap;
        if (!look.sideBySide.empty() &&
            std::exchange(entry.look.sideBySide, look.sideBySide) != look.sideBySide)
            entry.pendingLook.sideBySide = look.sideBySide;
        if (!over.empty() && std::tie(over, isLabels) != std::tie(entry.over, entry.isLabels))
            std::tie(entry.over, entry.isLabels, entry.awaitsOverlay) = std::tuple(over, isLabels, true);
        place(dataset->name);
    }
    Q_EMIT historyChanged();
    if (!paths) return;
    m_loader->open(*paths);
    Q_EMIT attentionAsked();
}

void LiveItems::place(const std::string& name) {
    Entry& entry = m_entries.at(name);
    if (entry.isLooking || !entry.waiting) return;
    Item item = itemOf({}, {}, {.format = "live"}, *std::exchange(entry.waiting, nullptr));
    if (entry.id == 0) entry.id = m_document->add(item);
    item.id = entry.id;
    if (const Item& listed = *m_document->find(entry.id);
        listed.ready && listed.original->layout.image == item.original->layout.image) {
        item.ready = true;
        arrive(name, item);
        return;
    }

    entry.isLooking = true;
    const auto goOn = [this, name, id = item.id](const Item* seen) {
        if (m_document->find(id) == nullptr) return;
        m_entries.at(name).isLooking = false;
        if (seen != nullptr) arrive(name, *seen);
        place(name);
    };
    const auto fail = [this, goOn](const std::exception_ptr& failure) {
        Q_EMIT m_jobs->failed(failure);
        goOn(nullptr);
    };
    m_jobs->compute({tr("Reading %1").arg(qt(name)), {Priority::Loading}, fail},
                    std::bind_front(withInitialLiveLook, item), [goOn](const Item& seen) { goOn(&seen); });
}

void LiveItems::arrive(const std::string& name, const Item& item) {
    const Item& listed = *m_document->find(item.id);
    const bool isNew = !listed.ready;
    const std::uint64_t replaced = listed.original->source->version();
    m_loader->succeed(item);
    // What was made from the replaced version stays, for this one to take its memory.
    forgetVersions(name, replaced);

    Entry& entry = m_entries.at(name);
    if (std::exchange(entry.awaitsOverlay, false))
        layOver(entry);
    else if (isNew)
        m_loader->show(item.id);
    applyLook(entry);
    if (!isNew && m_loader->chosen() != item.id && isOnScreen(item.id)) Q_EMIT updatedBeside(item.id);
    if (isNew || m_loader->chosen() != item.id) return;
    const bool wasBusy = isBusy();
    m_calm.start();
    if (!wasBusy) Q_EMIT busyChanged();
}

bool LiveItems::isOnScreen(int id) const {
    return std::ranges::any_of(m_document->onScreen(), [&](int shown) {
        return shown == id || findLayer(m_document->find(shown)->view, id) != nullptr;
    });
}

void LiveItems::applyLook(Entry& entry) {
    const LiveLook look = std::exchange(entry.pendingLook, {});
    if (look.range || !look.colourMap.empty()) {
        m_document->editItem(entry.id, [&](Item& item) { takeLiveLook(item.view, look); });
        for (const int id : m_document->onScreen())
            m_document->editItem(id, [&](Item& scene) {
                for (Layer& layer : scene.view.layers)
                    if (layer.itemId == entry.id) takeLiveLook(layer.tone, look);
            });
    }
    std::vector<int> ids;
    for (const std::string& name : look.sideBySide)
        if (const auto other = m_entries.find(name); other != m_entries.end())
            ids.push_back(other->second.id);
    if (ids.empty()) return;
    m_document->setSideBySide(ids);
    if (const std::vector<int>& shown = m_document->sideBySide(); !shown.empty())
        m_loader->show(shown.front());
}

LiveHistory::Overview LiveItems::history(std::size_t mostStretches) const {
    const Item* const item = m_document->current();
    return item != nullptr && item->isLive() ? m_service.historyOf(item->original->name, mostStretches)
                                             : LiveHistory::Overview();
}

void LiveItems::hold(std::optional<std::int64_t> update) {
    const std::int64_t count = history(1).count;
    for (auto& [name, entry] : m_entries) {
        // A program shows its arrays one after the other, so their counts may differ by one.
        if (!isOnScreen(entry.id) || std::abs(m_service.historyOf(name, 1).count - count) > 1) continue;
        entry.waiting = m_service.hold(name, update);
        entry.isHeld = m_service.historyOf(name, 1).held.has_value();
        place(name);
    }
    Q_EMIT historyChanged();
}

void LiveItems::layOver(Entry& entry) {
    const std::vector<Item>& items = m_document->items();
    const auto live = m_entries.find(entry.over);
    const auto file =
        std::ranges::find(items, entry.over, [](const Item& item) { return item.original->name; });
    if (file == items.end()) {
        // A forwarded client is not refused for this, since the refusal would tell it which files are open.
        if (!entry.over.empty())
            m_messages->post(
                {Severity::Notice, tr("%1 is shown by itself, because no item called %2 is open.")
                                       .arg(qt(m_document->find(entry.id)->original->name), qt(entry.over))});
        m_loader->show(entry.id);
        return;
    }
    const int underId = live != m_entries.end() ? live->second.id : file->id;
    m_layers->add({.itemId = entry.id, .sceneId = underId, .isLabels = entry.isLabels, .isUndoable = false});
    // A live item that is not ready yet shows itself.
    if (live == m_entries.end() || m_document->find(underId)->ready) m_loader->show(underId);
}

void LiveItems::forgetVersions(const std::string& name, std::uint64_t before) {
    const auto isOld = [=](const ImageRequest& held) {
        return std::ranges::any_of(liveSourcesOf(held), [&](const LiveSource* source) {
            return source->name() == name && source->version() < before;
        });
    };
    m_jobs->engine().post(
        {Priority::View, "forget " + name, true},
        [isOld](DeviceContext& context, const Task&) { context.forget(isOld); },
        [](const std::exception_ptr&) {});
}

/// A live item that was closed and has come back is its program's again.
void LiveItems::adoptRow(int row) {
    const Item& item = m_document->items().at(row);
    if (item.isLive() && m_entries.try_emplace(item.original->name, Entry{item.id}).second)
        m_service.reopen(item.original);
}

void LiveItems::forgetRow(int row) {
    const Item& item = m_document->items().at(row);
    const std::string& name = item.original->name;
    for (auto& [other, entry] : m_entries)
        if (entry.over == name) entry.over.clear();
    if (!item.isLive()) return;
    m_service.close(name);
    forgetVersions(name, std::numeric_limits<std::uint64_t>::max());
    m_entries.erase(name);
}

void LiveItems::publishItems() {
    std::vector<ImageRequest> items;
    std::set<std::string> incomplete;
    for (const Item& item : m_document->items()) {
        if (item.origin) continue;
        items.emplace_back(item.graph.result());
        if (!item.isComplete()) incomplete.insert(item.original->name);
    }
    m_service.setOpenItems(std::move(items), std::move(incomplete));
}

void LiveItems::markLosses() {
    for (const Item& item : std::vector(m_document->items()))
        if (item.isLost()) m_document->replace(item);
}

}  // namespace texelscope
