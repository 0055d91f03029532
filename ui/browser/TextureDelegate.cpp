#include "ui/browser/TextureDelegate.h"
#include "core/view/looks/Theme.h"
#include "ui/browser/TextureFolder.h"
#include <QPainter>

namespace texelscope {

namespace {

constexpr int tilePicture = 128;
constexpr int tileMargin = 10;
constexpr int rowPicture = 24;

void paintThumbnail(QPainter& painter, const QRect& box, const QImage& image) {
    if (image.isNull()) {
        painter.fillRect(box, theme().raised);
        return;
    }
    QRect target({}, image.size().scaled(box.size(), Qt::KeepAspectRatio).expandedTo({2, 2}));
    target.moveCenter(box.center());
    constexpr int square = 8;
    QImage board(2 * square, 2 * square, QImage::Format_Grayscale8);
    board.fill(QColor(77, 77, 77));
    QPainter(&board).fillRect(0, 0, square, square, QColor(107, 107, 107));
    QPainter(&board).fillRect(square, square, square, square, QColor(107, 107, 107));
    painter.setBrushOrigin(target.topLeft());
    painter.fillRect(target, QBrush(board));
    // A tiny texture shows its texels.
    painter.setRenderHint(QPainter::SmoothPixmapTransform, 2 * image.width() > target.width());
    painter.drawImage(target, image);
}

/// Lays the titles of a texture's findings over the foot of its picture.
void paintFindings(QPainter& painter, const QRect& picture, const QModelIndex& findings) {
    const QStringList titles = findings.data().toString().split(", ", Qt::SkipEmptyParts);
    const int height = painter.fontMetrics().height() + 2;
    int top = picture.bottom() + 1 - (height * static_cast<int>(titles.size()));
    for (const QString& title : titles) {
        const QRect band(picture.left(), std::exchange(top, top + height), picture.width(), height);
        QColor plate = theme().canvas;
        plate.setAlphaF(0.85F);
        painter.fillRect(band, plate);
        painter.setPen(findings.data(Qt::ForegroundRole).value<QColor>());
        painter.drawText(band, Qt::AlignCenter,
                         painter.fontMetrics().elidedText(title, Qt::ElideRight, band.width() - 4));
    }
}

}  // namespace

void TextureDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                            const QModelIndex& index) const {
    const bool isSelected = option.state.testFlag(QStyle::State_Selected);
    const auto thumbnail = index.data(TextureFolder::ThumbnailRole).value<QImage>();
    const auto write = [&](const QRect& line, const QString& text, const QColor& colour,
                           Qt::Alignment alignment) {
        painter->setPen(colour);
        painter->drawText(line, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine,
                          painter->fontMetrics().elidedText(text, Qt::ElideMiddle, line.width()));
    };
    painter->save();
    if (!m_paintsTiles) {
        if (isSelected) painter->fillRect(option.rect, theme().selection);
        paintThumbnail(
            *painter,
            {option.rect.left() + 6, option.rect.center().y() + 1 - (rowPicture / 2), rowPicture, rowPicture},
            thumbnail);
        write(option.rect.adjusted(rowPicture + 14, 0, -4, 0), index.data().toString(), theme().text,
              Qt::AlignLeft);
        painter->restore();
        return;
    }
    if (isSelected || option.state.testFlag(QStyle::State_MouseOver)) {
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(isSelected ? theme().selection : theme().raised);
        painter->drawRoundedRect(option.rect.adjusted(2, 2, -2, -2), 6, 6);
    }
    const QRect picture(option.rect.center().x() + 1 - (tilePicture / 2), option.rect.top() + tileMargin,
                        tilePicture, tilePicture);
    paintThumbnail(*painter, picture, thumbnail);
    const auto textAt = [&](TextureFolder::Column column) {
        return index.siblingAtColumn(column).data().toString();
    };
    QRect line(option.rect.left() + 6, picture.bottom() + 5, option.rect.width() - 12,
               option.fontMetrics.height());
    write(line, textAt(TextureFolder::Name).section('/', -1), theme().text, Qt::AlignHCenter);
    painter->setFont(smallFont());
    QStringList sizes{textAt(TextureFolder::Size).section(',', 0, 0), textAt(TextureFolder::GpuBytes)};
    sizes.removeAll({});
    for (const QString& text : {textAt(TextureFolder::TexelFormatName), sizes.join(" · ")}) {
        line = {line.left(), line.bottom() + 1, line.width(), painter->fontMetrics().height()};
        write(line, text, theme().quiet, Qt::AlignHCenter);
    }
    paintFindings(*painter, picture, index.siblingAtColumn(TextureFolder::Findings));
    painter->restore();
}

QSize TextureDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const {
    if (!m_paintsTiles) return {0, rowPicture + 6};
    return {tilePicture + (3 * tileMargin),
            tilePicture + (2 * tileMargin) + (3 * option.fontMetrics.height())};
}

}  // namespace texelscope
