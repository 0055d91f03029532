#pragma once

#include <QStyledItemDelegate>

namespace texelscope {

/// Paints a row of a LayerList: an eye, a thumbnail, the name with the size under it, and under the cursor a
/// cross.
class LayerRowDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    static int heightFor(const QFontMetrics& metrics) { return (2 * metrics.height()) + 10; }
    static QRect eyeIn(const QRect& row, bool isLayer);
    static QRect crossIn(const QRect& row);

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
};

}  // namespace texelscope
