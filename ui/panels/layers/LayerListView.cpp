#include "ui/panels/layers/LayerListView.h"
#include "ui/controls/Controls.h"
#include "ui/panels/layers/LayerRowDelegate.h"
#include <QMenu>
#include <QMouseEvent>

namespace texelscope {

LayerListView::LayerListView(LayerList& rows, Document& document, Loader& loader, LayerEditor& editor,
                             ClosedItems& closed, QMenu& layerMenu)
    : m_rows(&rows), m_document(&document), m_loader(&loader), m_editor(&editor), m_closed(&closed),
      m_layerMenu(&layerMenu) {
    describe(*this, tr("Open items"),
             tr("Drag an item onto another to lay it over that one. An item's eye shows it beside those on "
                "screen"));
    setUniformItemSizes(true);
    setModel(&rows);
    setItemDelegate(new LayerRowDelegate(this));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setDragDropMode(DragDrop);
    setDefaultDropAction(Qt::CopyAction);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(&rows, &LayerList::modelReset, this, &LayerListView::showChosen);
    connect(&loader, &Loader::chosenChanged, this, &LayerListView::showChosen);
}

// The selection follows the loader and never leads it, so that removing a row cannot load its neighbour.
void LayerListView::showChosen() {
    for (int row = 0; row < m_rows->rowCount(); ++row)
        if (m_rows->rowAt(row).isChosen)
            selectionModel()->setCurrentIndex(m_rows->index(row), QItemSelectionModel::ClearAndSelect);
}

void LayerListView::choose(LayerList::Row row) {
    const int sceneId = row.isLayer() ? row.sceneId : row.itemId;
    m_document->editItem(sceneId,
                         [&](Item& scene) { scene.view.activeLayerId = row.isLayer() ? row.itemId : 0; });
    m_loader->show(sceneId);
}

void LayerListView::toggle(LayerList::Row row) {
    const std::vector<int> onScreen = m_document->onScreen();
    const bool isOnScreen = std::ranges::count(onScreen, row.itemId) > 0;
    if (row.itemId == LayerList::ownObjects)
        m_document->editItem(row.sceneId, [&](Item& scene) { scene.view.objects.isVisible = !row.isShown; });
    else if (row.isLayer())
        m_editor->editLook(row.sceneId, row.itemId, [&](Layer& layer) { layer.isVisible = !row.isShown; });
    else if (isOnScreen && (onScreen.size() == 1 || !row.isShown))
        m_document->editItem(row.itemId, [&](Item& item) { item.view.isVisible = !row.isShown; });
    else
        m_editor->toggleBeside(row.itemId);
}

void LayerListView::dismiss(LayerList::Row row) {
    if (row.isLayer())
        m_editor->remove(row.sceneId, row.itemId);
    else
        m_closed->close({row.itemId});
}

void LayerListView::mousePressEvent(QMouseEvent* event) {
    const QModelIndex index = indexAt(event->pos());
    m_pressed = QModelIndex();
    if (!index.isValid() || event->button() == Qt::RightButton) return;
    const LayerList::Row row = m_rows->rowAt(index.row());
    if (event->button() == Qt::MiddleButton ||
        LayerRowDelegate::crossIn(visualRect(index)).contains(event->pos())) {
        dismiss(row);
    } else if (LayerRowDelegate::eyeIn(visualRect(index), row.isLayer()).contains(event->pos())) {
        toggle(row);
    } else {
        m_pressed = index;
        QListView::mousePressEvent(event);
    }
}

void LayerListView::mouseReleaseEvent(QMouseEvent* event) {
    QListView::mouseReleaseEvent(event);
    const QModelIndex pressed = std::exchange(m_pressed, QModelIndex());
    if (pressed.isValid() && pressed == indexAt(event->pos())) choose(m_rows->rowAt(pressed.row()));
}

void LayerListView::keyPressEvent(QKeyEvent* event) {
    const QModelIndex before = currentIndex();
    QListView::keyPressEvent(event);
    if (!currentIndex().isValid()) return;
    const LayerList::Row row = m_rows->rowAt(currentIndex().row());
    if (event->key() == Qt::Key_Delete)
        dismiss(row);
    else if (currentIndex() != before || event->key() == Qt::Key_Return)
        choose(row);
}

void LayerListView::contextMenuEvent(QContextMenuEvent* event) {
    const QModelIndex index =
        event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex();
    if (!index.isValid()) return;
    const LayerList::Row row = m_rows->rowAt(index.row());
    const Item* const current = m_document->current();
    if (row.isLayer() || (current != nullptr && row.itemId == current->id)) choose(row);
    auto* const menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (row.isLayer() || current == nullptr || row.itemId == current->id) {
        for (QAction* const action : m_layerMenu->actions())
            if (action->isEnabled()) menu->addAction(action);
    } else {
        menu->addAction(tr("&Show"), this, [=, this] { choose(row); });
        menu->addAction(tr("&Lay over %1").arg(plainCaption(qt(current->dataset->name))), this,
                        [this, row, sceneId = current->id] { m_editor->layOver({row.itemId, sceneId}); });
        menu->addAction(row.isShown ? tr("Take from &Beside the Others") : tr("Show &Beside the Others"),
                        this, [=, this] { m_editor->toggleBeside(row.itemId); });
    }
    menu->addSeparator();
    if (row.itemId != LayerList::ownObjects)
        menu->addAction(tr("&Close"), this, [=, this] { m_closed->close({row.itemId}); });
    menu->popup(event->globalPos());
}

}  // namespace texelscope
