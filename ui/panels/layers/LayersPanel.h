#pragma once

#include "ui/panels/layers/LayerListView.h"

namespace texelscope {

/// The open items with their layers, a field to search them, and the look of the active layer.
class LayersPanel : public QWidget {
    Q_OBJECT

public:
    LayersPanel(Document& document, Loader& loader, LayerEditor& editor, ClosedItems& closed,
                Thumbnails& thumbnails, Messages& messages, QMenu& layerMenu);

    /// The height at which all rows are in sight.
    int neededHeight() const;

Q_SIGNALS:
    void neededHeightChanged();

protected:
    bool event(QEvent* event) override;

private:
    void followHeight();

    LayerListView* m_list = nullptr;
    /// The rows that there are while nothing is searched for.
    int m_rows = 0;
    int m_neededHeight = 0;
};

}  // namespace texelscope
