#pragma once

#include <QStyledItemDelegate>

namespace texelscope {

/// Paints a texture of a TextureFolder: as a tile of the grid, or as the table's cell with its name.
class TextureDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    TextureDelegate(bool paintsTiles, QObject* parent)
        : QStyledItemDelegate(parent), m_paintsTiles(paintsTiles) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    bool m_paintsTiles;
};

}  // namespace texelscope
