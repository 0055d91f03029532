#include "ui/document/Document.h"

#include "core/engine/analysis/Description.h"
#include "core/scene/items/Pairing.h"
#include "core/scene/items/ViewAnchor.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"

#include "core/scene/items/Scene.h"
#include "ui/style/Styling.h"
#include <set>

namespace texelscope {
namespace {

void shareRange(const ToneMapping& from, ToneMapping& to) {
    to.range = from.range;
    to.exposure = from.exposure;
    to.isLogarithmic = from.isLogarithmic;
    to.transform = from.transform;
}

QString provenanceText(const Item& item) {
    if (item.origin) return Document::tr("Follows a step of another item");
    if (item.isBlank) return Document::tr("Painted labels, which the workspace keeps");
    return item.isLive() ? Document::tr("Shown by a running program") : qtPath(item.path);
}

void followSteps(Item& item, const FindItem& find) {
    takeInputs(item, find);
    item.followStack();
    item.confineView();
}

/// Edges, masks, the passes of a render and the like have ranges of their own.
bool showOwnValues(const Item& one, const Item& other) {
    return one.view.derivation.empty() && other.view.derivation.empty() && one.view.pass == other.view.pass;
}

}  // namespace

int Document::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_items.size());
}

QVariant Document::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const Item& item = m_items.at(index.row());
    QString summary = qt(summaryOf((item.origin ? item.original : item.input->source())->layout));
    if (!item.isComplete()) summary = tr("Incomplete: see its filters");
    if (item.isLost()) summary = tr("Lost with the GPU");
    switch (role) {
    case Qt::DisplayRole: return qt(item.dataset->name);
    case Qt::DecorationRole:
        if (!item.isComplete()) return icon("exclamation-triangle-fill", &Theme::warning);
        if (item.isLive())
            return icon(item.isLost() ? "exclamation-triangle-fill" : "broadcast", &Theme::quiet);
        return icon(item.isVolume() || item.dataset->layout.isCube() ? "box" : "image", &Theme::quiet);
    case Qt::ToolTipRole: return plainTip(provenanceText(item) + '\n' + summary);
    case summaryRole: return summary.replace(" channels", " ch");  // The list is narrow.
    default: return {};
    }
}

std::vector<int> Document::ids() const {
    std::vector<int> all(m_items.size());
    std::ranges::transform(m_items, all.begin(), &Item::id);
    return all;
}

int Document::rowOf(int id) const {
    const auto found = m_rows.find(id);
    return found == m_rows.end() ? -1 : found->second;
}

const Item* Document::find(int id) const {
    const int row = id == 0 ? -1 : rowOf(id);
    return row < 0 ? nullptr : &m_items[row];
}

void Document::indexFrom(int row) {
    for (; row < std::ssize(m_items); ++row) m_rows[m_items[row].id] = row;
}

int Document::add(Item item) {
    const int id = item.id = item.rangeGroup = newId();
    insert({std::move(item)});
    return id;
}

void Document::insert(std::vector<Item> items, std::optional<int> row) {
    if (items.empty()) return;
    const int first = std::min(row.value_or(rowCount()), rowCount());
    beginInsertRows({}, first, first + static_cast<int>(items.size()) - 1);
    m_items.insert(m_items.begin() + first, std::move_iterator(items.begin()),
                   std::move_iterator(items.end()));
    indexFrom(first);
    endInsertRows();
    announce();
}

void Document::replace(Item item) {
    replaceAll({std::move(item)});
}

void Document::replaceAll(std::vector<Item> items) {
    int first = rowCount();
    int last = -1;
    for (Item& item : items) {
        const int row = rowOf(item.id);
        if (row < 0) continue;
        put(row, std::move(item));
        first = std::min(first, row);
        last = std::max(last, row);
    }
    if (last < 0) return;
    Q_EMIT dataChanged(index(first), index(last));
    announce();
}

void Document::put(int row, Item item) {
    if (item.ready && !m_items[row].ready) {
        for (const Item& other : m_items) {
            if (!areLinked(item, other)) continue;
            // A live array keeps the sheet that was chosen for its shape.
            if (!item.isLive() || item.view.framing.arrangement == other.view.framing.arrangement)
                frameLike(item, other);
            if (item.rangeGroup != item.id || !showOwnValues(item, other) || !canShareRange(item, other))
                continue;
            item.rangeGroup = other.rangeGroup;
            shareRange(other.view.valueTone, item.view.valueTone);
        }
    }
    followSteps(item, finder());
    if (const Item& earlier = m_items[row];
        earlier.ready && earlier.original->source != item.original->source) {
        item.neurological = m_neurological;
        const Transform world = resumeView(item, earlier);
        item.confineView();
        if (world != Transform()) Q_EMIT recalibrated(item.id, world);
    }
    m_items[row] = std::move(item);
}

void Document::remove(std::span<const int> ids) {
    std::set<int, std::greater<>> rows;
    for (const int id : ids)
        if (m_rows.contains(id)) rows.insert(rowOf(id));
    if (rows.empty()) return;
    // Neighbouring rows go together, so that listeners hear of many items once.
    for (auto next = rows.begin(); next != rows.end();) {
        const int last = *next;
        int first = last;
        for (++next; next != rows.end() && *next == first - 1; ++next) --first;
        beginRemoveRows({}, first, last);
        for (int row = first; row <= last; ++row) m_rows.erase(m_items[row].id);
        m_items.erase(m_items.begin() + first, m_items.begin() + last + 1);
        indexFrom(first);
        endRemoveRows();
    }
    setSideBySide(m_sideBySide);
}

void Document::moveBefore(int id, int nextId) {
    const int from = rowOf(id);
    const int to = nextId == 0 ? rowCount() : rowOf(nextId);
    if (from < 0 || to < 0 || !beginMoveRows({}, from, from, {}, to)) return;
    const auto rows = m_items.begin();
    if (from < to)
        std::rotate(rows + from, rows + from + 1, rows + to);
    else
        std::rotate(rows + to, rows + from, rows + from + 1);
    indexFrom(std::min(from, to));
    endMoveRows();
    announce();
}

void Document::setCurrent(int id) {
    m_current = id;
    Q_EMIT changed();
}

void Document::edit(const std::function<void(ViewState&)>& change) {
    editItem([&](Item& item) { change(item.view); });
}

void Document::setSideBySide(std::vector<int> ids) {
    std::erase_if(ids, [this](int id) { return find(id) == nullptr || !find(id)->ready; });
    ids.resize(ids.size() > 1 ? std::min(ids.size(), mostSideBySide) : 0);
    m_sideBySide = std::move(ids);
    if (current() != nullptr) leadLinked(*current(), true);
    announce();
}

std::vector<int> Document::onScreen() const {
    if (current() == nullptr) return {};
    return std::ranges::count(m_sideBySide, m_current) > 0 ? m_sideBySide : std::vector{m_current};
}

void Document::editItem(int id, const std::function<void(Item&)>& change) {
    if (find(id) == nullptr) return;
    Item& item = m_items[rowOf(id)];
    const ViewState before = item.view;
    const Work work = item.work;
    const bool showedOriginal = item.showsOriginal;
    const bool wasComplete = item.isComplete();
    change(item);
    item.confineView();
    for (const auto tone :
         std::array<ToneMapping ViewState::*, 2>{&ViewState::valueTone, &ViewState::errorTone})
        if (const double width = (item.view.*tone).range.width(); !std::isnormal(width) || width < 0)
            shareRange(before.*tone, item.view.*tone);
    item.keepLooksInStep(before);
    const bool needsNodes =
        std::tie(item.work.stack, item.work.bindings, item.work.painting, item.showsOriginal) !=
        std::tie(work.stack, work.bindings, work.painting, showedOriginal);
    if (!needsNodes && item.view == before && item.work == work) return;
    if (needsNodes || item.view.field.colour != before.field.colour ||
        item.view.field.exaggeration != before.field.exaggeration)
        followSteps(item, finder());

    if (item.isComplete() != wasComplete) Q_EMIT dataChanged(index(rowOf(id)), index(rowOf(id)));
    // A layer may be edited while it is not on screen by itself, and so has no view that others should
    // follow.
    if (id == m_current)
        leadLinked(item, item.view.framing != before.framing || item.view.subresource != before.subresource);
    announce();
}

void Document::leadLinked(const Item& item, bool hasMoved) {
    for (Item& other : m_items) {
        if (!areLinked(item, other)) continue;
        if (other.dataset->layout.contains(item.view.subresource))
            other.view.subresource = item.view.subresource;
        if (hasMoved) frameLike(other, item);
        other.confineView();
        if (other.rangeGroup == item.rangeGroup && showOwnValues(item, other))
            shareRange(item.view.valueTone, other.view.valueTone);
    }
}

void Document::editEveryStack(const std::function<void(Stack&)>& change) {
    for (Item& item : m_items) {
        if (item.work.stack.empty()) continue;
        change(item.work.stack);
        followSteps(item, finder());
    }
    announce();
}

void Document::setNeurological(bool neurological) {
    m_neurological = neurological;
    announce();
}

void Document::followInputs() {
    Readers readers;
    for (const Item& item : m_items)
        if (std::vector<int> ids = itemsReadBy(item); !ids.empty()) readers[item.id] = std::move(ids);
    const ReadingOrder order = readingOrderOf(readers);
    const FindItem findItem = finder();
    const std::function<bool(int)> isInCycle = [&](int id) { return order.cyclic.contains(id); };
    bool isListStale = false;
    const auto follow = [&](int id) {
        Item& item = m_items[rowOf(id)];
        const bool wasComplete = item.isComplete();
        if (!takeInputs(item, findItem, isInCycle)) return;
        item.followStack();
        item.confineView();
        isListStale = isListStale || item.origin || item.isComplete() != wasComplete;
    };
    std::ranges::for_each(order.ordered, follow);
    std::ranges::for_each(order.cyclic, follow);
    if (isListStale) Q_EMIT dataChanged(index(0), index(rowCount() - 1));
}

void Document::announce() {
    followInputs();
    const FindItem findItem = finder();
    for (Item& item : m_items) {
        item.neurological = m_neurological;
        followLayers(item, findItem);
        followReference(item, find(item.view.comparing.referenceId));
    }
    Q_EMIT changed();
}

bool Document::areLinked(const Item& one, const Item& other) const {
    if (one.id == other.id || !one.ready || !other.ready) return false;
    const auto isBeside = [this](const Item& item) { return std::ranges::count(m_sideBySide, item.id) > 0; };
    return (isBeside(one) && isBeside(other)) || (m_linking && areOfOneSize(one, other));
}

}  // namespace texelscope
