#include "ui/session/ClosedItems.h"

#include "core/base/HostBudget.h"
#include "core/engine/live/LiveSource.h"
#include "core/view/Wording.h"

#include <ranges>

namespace texelscope {
namespace {

constexpr std::size_t mostClosings = 20;

std::int64_t mostClosedLiveBytes() {
    return hostBudget() / 4;
}

}  // namespace

void ClosedItems::close(const std::vector<int>& ids, const Workspaces::Then& then) {
    m_workspaces->confirmClosing(ids, [=, this] {
        remember(ids);
        m_loader->closeAll(ids, true);
        warnOfReaders(ids);
        Q_EMIT changed();
        then();
    });
}

void ClosedItems::warnOfReaders(const std::vector<int>& ids) {
    const std::set<int> closed(ids.begin(), ids.end());
    QStringList names;
    for (const Item& item : m_document->items())
        if (std::ranges::any_of(itemsReadBy(item), [&](int id) { return closed.contains(id); }))
            names << qt(item.original->name);
    if (names.isEmpty()) return;
    const QString readers = names.size() == 1
                                ? names.front()
                                : tr("%1 and %2 more").arg(names.front(), QString::number(names.size() - 1));
    m_messages->dismiss(m_warning);
    m_warning =
        tr("The steps of %1 wait for what was closed. Reopen Closed Items brings it back.").arg(readers);
    m_messages->post({Severity::Warning, m_warning});
}

void ClosedItems::remember(const std::vector<int>& ids) {
    Closing closing;
    closing.stored.items.reserve(ids.size());
    for (const int id : ids) {
        const Item* const item = m_document->find(id);
        if (item == nullptr) continue;
        closing.rows[id] = m_document->rowOf(id);
        if (item->isLive())
            keepLive(closing, *item);
        else
            closing.stored.items.push_back(m_restorer->store(*item));
    }
    if (closing.stored.items.empty() && closing.live.empty()) return;
    if (closing.rows.contains(m_loader->chosen())) closing.stored.current = m_loader->chosen();
    const auto isClosed = [&](int id) { return closing.rows.contains(id); };
    for (const Item& item : m_document->items()) {
        const ViewState& view = item.view;
        if (!isClosed(item.id) && (isClosed(view.comparing.referenceId) ||
                                   std::ranges::any_of(view.layers, isClosed, &Layer::itemId)))
            closing.relations[item.id] = {view.comparing.referenceId, view.layers};
    }
    keep(std::make_shared<Closing>(std::move(closing)));
    forgetOldest();
}

void ClosedItems::keep(const std::shared_ptr<Closing>& closing) {
    m_closings.push_back(closing);
    closing->isListed = std::make_shared<const bool>(true);
    m_history->addClosing(closing->isListed, [this] { reopen(); });
}

void ClosedItems::keepLive(Closing& closing, const Item& item) {
    if (item.isLost() || item.original->layout.checkedBytes() > mostClosedLiveBytes()) return;
    closing.live.push_back(item);
    closing.live.back().view = withoutData(item.view);
    closing.live.back().layerItems.clear();
    const auto leaveDevice = [dataset = item.original](DeviceContext& context, const Task&) {
        context.residency().live().moveToHost(*LiveSource::of(*dataset));
        return true;
    };
    // If the host has no room, the images stay where they are.
    m_jobs->compute({.onFailure = [](const std::exception_ptr&) {}}, leaveDevice, [](bool) {});
}

void ClosedItems::forgetOldest() {
    if (m_closings.size() > mostClosings) m_closings.pop_front();
    std::int64_t liveBytes = 0;
    for (const std::shared_ptr<Closing>& closing : m_closings | std::views::reverse)
        std::erase_if(closing->live, [&](const Item& item) {
            liveBytes += item.original->layout.checkedBytes();
            return liveBytes > mostClosedLiveBytes();
        });
    std::erase_if(m_closings, [](const std::shared_ptr<Closing>& closing) {
        return closing->stored.items.empty() && closing->live.empty();
    });
}

void ClosedItems::reopen() {
    if (!canReopen() || m_reopenings++ > 0) return;
    const std::shared_ptr<Closing> closing = std::move(m_closings.back());
    m_closings.pop_back();
    closing->isListed.reset();
    m_history->setWaiting(true);
    const auto fail = [this, closing](const std::exception_ptr& failure) {
        m_reopenings = 0;
        keep(closing);
        m_history->setWaiting(false);
        Q_EMIT changed();
        Q_EMIT m_jobs->failed(failure);
    };
    ItemCopies open = itemsBehind(closing->stored.itemsRead(), m_document->finder());
    for (const Item& item : closing->live) open.emplace(item.id, item);
    m_jobs->read(
        {.label = tr("Reopening"), .onFailure = fail},
        [stored = std::make_shared<const Workspace>(closing->stored),
         open = std::make_shared<const ItemCopies>(std::move(open))](const Task& task) {
            return restoreItems(*stored, task, *open);
        },
        [this, closing](std::vector<RestoredItem> restoredItems) {
            bringBack(*closing, std::move(restoredItems));
            for (int more = std::exchange(m_reopenings, 0) - 1; more > 0; --more) reopen();
            m_history->setWaiting(m_reopenings > 0);
            Q_EMIT changed();
        });
}

void ClosedItems::bringBack(Closing& closing, std::vector<RestoredItem> restoredItems) {
    for (const Item& item : std::exchange(closing.live, {})) {
        const auto successor = std::ranges::find_if(m_document->items(), [&](const Item& other) {
            return other.isLive() && other.original->name == item.original->name;
        });
        if (successor == m_document->items().end()) {
            const auto next = std::ranges::upper_bound(
                restoredItems, closing.rows.at(item.id), {},
                [&](const RestoredItem& restored) { return closing.rows.at(restored.stored.id); });
            restoredItems.insert(next, RestoredItem{.stored = {.id = item.id}, .item = item});
        } else if (successor->work.stack.empty() && successor->work.measurements.empty()) {
            // The program has shown that name again, so the work goes to its newer data.
            Item newer = *successor;
            newer.work = item.work;
            newer.keepRelationsOf(item.view);
            m_document->replace(std::move(newer));
        }
    }
    if (restoredItems.empty()) return;
    m_messages->dismiss(std::exchange(m_warning, {}));

    for (const auto& [id, relations] : closing.relations) m_restorer->expect(id, relations);
    const int row = closing.rows.at(restoredItems.front().stored.id);
    m_restorer->admit(std::move(restoredItems), closing.stored.current, row);
}

}  // namespace texelscope
