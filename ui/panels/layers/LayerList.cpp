#include "ui/panels/layers/LayerList.h"
#include "core/scene/items/ItemObjects.h"
#include "core/scene/items/Scene.h"
#include "ui/style/Styling.h"
#include <QMimeData>
#include <unordered_set>

namespace texelscope {
namespace {

constexpr const char* rowMimeType = "application/x-texelscope-row";

}  // namespace

LayerList::LayerList(Document& document, Loader& loader, LayerEditor& editor, Thumbnails& thumbnails,
                     QObject* parent)
    : QAbstractListModel(parent), m_document(&document), m_loader(&loader), m_editor(&editor),
      m_thumbnails(&thumbnails) {
    const auto repaint = [this] {
        if (!m_rows.empty()) Q_EMIT dataChanged(index(0), index(rowCount() - 1));
    };
    connect(&document, &Document::changed, this, &LayerList::follow);
    connect(&loader, &Loader::chosenChanged, this, &LayerList::follow);
    connect(&document, &Document::dataChanged, this, repaint);
    connect(&thumbnails, &Thumbnails::drawn, this, repaint);
    follow();
}

void LayerList::search(const QString& text) {
    m_words = text.split(' ', Qt::SkipEmptyParts);
    follow();
}

bool LayerList::matches(const Item& item) const {
    return std::ranges::all_of(m_words, [&](const QString& word) {
        return qt(item.dataset->name).contains(word, Qt::CaseInsensitive) ||
               qtPath(item.path.filename()).contains(word, Qt::CaseInsensitive);
    });
}

void LayerList::addRowsOf(const Item& item, std::vector<Row>& rows) const {
    const ViewState& view = item.view;
    const bool isChosen = item.id == m_loader->chosen();
    rows.push_back({item.id, 0, false, isChosen && view.activeLayerId == 0});
    if (item.ready && isTinted(item)) rows.push_back({ownObjects, item.id, view.objects.isVisible});
    for (const Layer& layer : view.layers)
        rows.push_back({layer.itemId, item.id, layer.isVisible,
                        isChosen && layer.itemId == view.activeLayerId,
                        layer.showsLabels() ? layer.colour : std::nullopt});
}

void LayerList::follow() {
    const std::vector<int> onScreen = m_document->onScreen();
    std::unordered_set<int> layerIds;
    for (const Item& item : m_document->items())
        for (const Layer& layer : item.view.layers) layerIds.insert(layer.itemId);
    std::vector<Row> rows;
    rows.reserve(m_rows.size());
    for (const Item& item : m_document->items()) {
        const bool isOnScreen = std::ranges::count(onScreen, item.id) > 0;
        const bool isOnlyLayer = layerIds.contains(item.id) && item.view.layers.empty() && !isOnScreen &&
                                 item.id != m_loader->chosen();
        const bool isFound = matches(item) || std::ranges::any_of(item.layerItems, [this](const auto& entry) {
                                 return matches(*entry.second);
                             });
        if (isOnlyLayer || !isFound) continue;
        const std::size_t own = rows.size();
        addRowsOf(item, rows);
        rows[own].isShown = isOnScreen && item.view.isVisible;
    }
    if (rows == m_rows) return;
    const auto placeOf = [](const Row& row) { return std::pair(row.itemId, row.sceneId); };
    if (std::ranges::equal(rows, m_rows, {}, placeOf, placeOf)) {
        m_rows = std::move(rows);
        Q_EMIT dataChanged(index(0), index(rowCount() - 1));
        return;
    }
    beginResetModel();
    m_rows = std::move(rows);
    endResetModel();
}

int LayerList::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

QString LayerList::distinctionOf(const Item& item) const {
    if (!item.hasFile()) return {};
    const auto isNamesake = [&](const Item& other) {
        return other.id != item.id && other.original->name == item.original->name;
    };
    const auto isInNamesakeFile = [&](const Item& other) {
        return isNamesake(other) && other.path.filename() == item.path.filename();
    };
    const std::string file = displayName(item.path);
    QStringList parts;
    if (std::ranges::any_of(m_document->items(), isInNamesakeFile))
        parts << qt(displayName(absolute(item.path).parent_path()));
    if (item.isOneOfSeveral && !item.original->name.starts_with(file)) parts << qt(file);
    return parts.join('/');
}

QVariant LayerList::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const int id = rowAt(index.row()).itemId;
    if (id == ownObjects) {
        if (role == Qt::DecorationRole) return icon("union", &Theme::quiet);
        if (role == detailRole) return tr("Found by the filters");
        return role == Qt::DisplayRole ? tr("Objects") : QVariant();
    }
    const Item* const item = m_document->find(id);
    if (item == nullptr) return {};
    const QModelIndex listed = m_document->index(m_document->rowOf(id));
    if (role == thumbnailRole) return item->isComplete() && !item->isLive() ? m_thumbnails->of(id) : QImage();
    if (role != detailRole) return listed.data(role);
    QStringList parts{distinctionOf(*item), listed.data(Document::summaryRole).toString()};
    parts.removeAll({});
    return parts.join(" · ");
}

Qt::ItemFlags LayerList::flags(const QModelIndex& index) const {
    const bool isItem = index.isValid() && rowAt(index.row()).itemId != ownObjects;
    return QAbstractListModel::flags(index) | Qt::ItemIsDropEnabled |
           (isItem ? Qt::ItemIsDragEnabled : Qt::NoItemFlags);
}

QStringList LayerList::mimeTypes() const {
    return {rowMimeType};
}

QMimeData* LayerList::mimeData(const QModelIndexList& indexes) const {
    const Row& row = rowAt(indexes.front().row());
    auto* const data = new QMimeData;
    data->setData(rowMimeType, QByteArray::number(row.itemId) + ' ' + QByteArray::number(row.sceneId));
    return data;
}

bool LayerList::dropMimeData(const QMimeData* data, Qt::DropAction /*action*/, int row, int /*column*/,
                             const QModelIndex& parent) {
    const QByteArrayList ids = data->data(rowMimeType).split(' ');
    const Row dragged{ids.front().toInt(), ids.back().toInt()};
    if (m_document->find(dragged.itemId) == nullptr) return false;
    if (!parent.isValid()) {
        dropBefore(dragged, row < 0 ? rowCount() : row);
        return true;
    }
    // A row that is dropped on a layer goes just over that one.
    const Row target = rowAt(parent.row());
    const Row next = parent.row() + 1 < rowCount() ? rowAt(parent.row() + 1) : Row();
    m_editor->layOver({.itemId = dragged.itemId,
                       .sceneId = target.isLayer() ? target.sceneId : target.itemId,
                       .underId = target.isLayer() && next.isLayer() ? next.itemId : 0});
    return true;
}

void LayerList::dropBefore(const Row& dragged, int row) {
    const Row next = row < rowCount() ? rowAt(row) : Row();
    const Row previous = row > 0 ? rowAt(row - 1) : Row();
    if (next.isLayer()) {
        m_editor->layOver({.itemId = dragged.itemId, .sceneId = next.sceneId, .underId = next.itemId});
    } else if (dragged.isLayer() && previous.sceneId == dragged.sceneId &&
               previous.itemId != dragged.itemId) {
        m_editor->layOver({dragged.itemId, dragged.sceneId});
    } else {
        if (dragged.isLayer()) m_editor->remove(dragged.sceneId, dragged.itemId);
        m_document->moveBefore(dragged.itemId, next.itemId);
    }
}

}  // namespace texelscope
