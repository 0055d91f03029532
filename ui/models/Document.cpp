#include "ui/models/Document.h"

#include "core/engine/Description.h"
#include "ui/style/Theme.h"
#include "ui/style/Wording.h"

namespace texelscope {
namespace {

/// A mask has the size of its scan, but would be blank in the scan's range.
bool areComparable(const ValueRange& one, const ValueRange& other) {
    const double overlap = std::min(one.high, other.high) - std::max(one.low, other.low);
    return overlap > std::max(one.width(), other.width()) / 10;
}

}  // namespace

int Document::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_items.size());
}

QVariant Document::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const Item& item = m_items.at(index.row());
    const QString summary = qt(summaryOf(item.dataset->layout));
    switch (role) {
    case Qt::DisplayRole: return qt(item.dataset->name);
    case Qt::DecorationRole: return icon(item.isVolume() ? "box" : "image", &Theme::quiet);
    case Qt::ToolTipRole: return plainTip(qtPath(item.path) + '\n' + summary);
    case summaryRole: return summary;
    default: return {};
    }
}

int Document::rowOf(int id) const {
    const auto found = std::ranges::find(m_items, id, &Item::id);
    return found == m_items.end() ? -1 : static_cast<int>(found - m_items.begin());
}

const Item* Document::find(int id) const {
    return rowOf(id) < 0 ? nullptr : &m_items[rowOf(id)];
}

int Document::add(Item item) {
    item.id = item.rangeGroup = ++m_lastId;
    beginInsertRows({}, rowCount(), rowCount());
    m_items.push_back(std::move(item));
    endInsertRows();
    return m_lastId;
}

void Document::replace(Item item) {
    const int row = rowOf(item.id);
    if (row < 0) return;
    if (!m_items[row].ready) {
        for (const Item& other : m_items) {
            if (!areLinked(item, other)) continue;
            item.view.framing = other.view.framing;
            if (item.rangeGroup != item.id || !areComparable(item.view.range, other.view.range)) continue;
            item.rangeGroup = other.rangeGroup;
            item.view.range = other.view.range;
        }
    }
    item.confineView();
    m_items[row] = std::move(item);
    Q_EMIT dataChanged(index(row), index(row));
    Q_EMIT changed();
}

void Document::remove(int id) {
    const int row = rowOf(id);
    if (row < 0) return;
    beginRemoveRows({}, row, row);
    m_items.erase(m_items.begin() + row);
    endRemoveRows();
    Q_EMIT changed();
}

void Document::setCurrent(int id) {
    m_current = id;
    Q_EMIT changed();
}

void Document::edit(const std::function<void(ViewState&)>& change) {
    if (current() == nullptr) return;
    Item& item = m_items[rowOf(m_current)];
    const ViewState before = item.view;
    change(item.view);
    item.confineView();
    if (!std::isnormal(item.view.range.width()) || item.view.range.width() < 0)
        item.view.range = before.range;
    if (item.view == before) return;
    for (Item& other : m_items) {
        if (!areLinked(item, other)) continue;
        other.view.framing = item.view.framing;
        if (other.rangeGroup == item.rangeGroup) other.view.range = item.view.range;
    }
    Q_EMIT changed();
}

bool Document::areLinked(const Item& one, const Item& other) const {
    return m_linking && one.id != other.id && one.ready && other.ready && one.size() == other.size();
}

}  // namespace texelscope
