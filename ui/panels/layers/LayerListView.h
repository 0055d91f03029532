#pragma once

#include "ui/panels/layers/LayerList.h"
#include "ui/session/ClosedItems.h"
#include <QListView>

namespace texelscope {

/// Shows a LayerList, and turns clicks and keys on its rows into changes of what is on screen.
class LayerListView : public QListView {
    Q_OBJECT

public:
    /// `layerMenu` has the actions on the active layer.
    LayerListView(LayerList& rows, Document& document, Loader& loader, LayerEditor& editor,
                  ClosedItems& closed, QMenu& layerMenu);

    void choose(LayerList::Row row);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override { mousePressEvent(event); }
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void keyboardSearch(const QString& /*letters*/) override {}  // Letters are the window's shortcuts.

private:
    void toggle(LayerList::Row row);
    /// Takes a layer out of its scene, or closes an item.
    void dismiss(LayerList::Row row);
    void showChosen();

    LayerList* m_rows;
    Document* m_document;
    Loader* m_loader;
    LayerEditor* m_editor;
    ClosedItems* m_closed;
    QMenu* m_layerMenu;
    /// The row that the left button is down on. It is chosen as the button comes up, since it may be dragged
    /// instead.
    QPersistentModelIndex m_pressed;
};

}  // namespace texelscope
