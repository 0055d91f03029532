#include "ui/panels/layers/LayerRowDelegate.h"
#include "ui/panels/layers/LayerList.h"
#include "ui/style/Styling.h"
#include <QPainter>
#include <QPainterPath>

namespace texelscope {
namespace {

void paintThumbnail(QPainter& painter, const QRect& box, const QModelIndex& index,
                    const LayerList::Row& row) {
    const auto image = index.data(LayerList::thumbnailRole).value<QImage>();
    QPainterPath frame;
    frame.addRoundedRect(box, 4, 4);
    painter.fillPath(frame, theme().field);
    if (image.isNull()) {
        index.data(Qt::DecorationRole).value<QIcon>().paint(&painter, box.adjusted(7, 7, -7, -7));
    } else {
        painter.save();
        painter.setClipPath(frame, Qt::IntersectClip);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(box, image);
        painter.restore();
    }
    if (row.colour) painter.strokePath(frame, QPen(QColor(*row.colour), 1.5));
}

}  // namespace

QRect LayerRowDelegate::eyeIn(const QRect& row, bool isLayer) {
    return {row.left() + (isLayer ? 22 : 6), row.top(), 26, row.height()};
}

QRect LayerRowDelegate::crossIn(const QRect& row) {
    return {row.right() - 30, row.center().y() - 11, 24, 24};
}

QSize LayerRowDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const {
    return {0, heightFor(option.fontMetrics)};
}

void LayerRowDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                             const QModelIndex& index) const {
    const LayerList::Row& row = qobject_cast<const LayerList*>(index.model())->rowAt(index.row());
    const bool isHovered = option.state.testFlag(QStyle::State_MouseOver);
    const bool hasCross = isHovered && row.itemId != LayerList::ownObjects;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    painter->setBrush(row.isChosen ? theme().selection : theme().raised);
    if (row.isChosen || isHovered) painter->drawRoundedRect(option.rect.adjusted(5, 1, -5, -1), 5, 5);

    const QRect eye = eyeIn(option.rect, row.isLayer());
    (row.isShown ? icon("eye-fill", &Theme::text) : icon("eye-slash", &Theme::faint))
        .paint(painter, QRect(eye.center() - QPoint(6, 6), QSize(14, 14)));
    const QRect thumbnail(eye.right() + 2, option.rect.center().y() - 14, 30, 30);
    paintThumbnail(*painter, thumbnail, index, row);
    if (hasCross) icon("x-lg", &Theme::quiet).paint(painter, crossIn(option.rect).adjusted(6, 6, -6, -6));

    QRect text = option.rect.adjusted(0, 4, hasCross ? -32 : -10, -4);
    text.setLeft(thumbnail.right() + 9);
    painter->setPen(theme().text);
    painter->drawText(text, Qt::AlignTop | Qt::TextSingleLine,
                      option.fontMetrics.elidedText(index.data().toString(), Qt::ElideMiddle, text.width()));
    painter->setPen(theme().quiet);
    painter->setFont(smallFont());
    painter->drawText(text, Qt::AlignBottom | Qt::TextSingleLine,
                      painter->fontMetrics().elidedText(index.data(LayerList::detailRole).toString(),
                                                        Qt::ElideRight, text.width()));
    painter->restore();
}

}  // namespace texelscope
