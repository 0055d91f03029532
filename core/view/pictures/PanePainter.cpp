#include "core/view/pictures/PanePainter.h"

#include "core/view/looks/Theme.h"

namespace texelscope {

PanePainter::PanePainter(QPaintDevice& pane, const QSizeF& size)
    : QPainter(&pane), m_inner(QRectF({}, size).adjusted(8, 8, -8, -8)) {}

void PanePainter::paintHandle(const QPointF& pixel, const QColor& colour) {
    setPen(QPen(Qt::black, 1));
    setBrush(colour);
    drawEllipse(pixel / ratio(), 4, 4);
}

QRectF PanePainter::textBox(const QRectF& within, Qt::Alignment alignment, const QString& text) const {
    return QFontMetricsF(font()).boundingRect(within, static_cast<int>(alignment) | Qt::TextSingleLine, text);
}

void PanePainter::paintPlate(const QRectF& content) {
    QColor plate = theme().canvas;
    plate.setAlphaF(0.78F);
    setPen(Qt::NoPen);
    setBrush(plate);
    drawRoundedRect(content.adjusted(-4, -2, 4, 2), 3, 3);
}

void PanePainter::paintCaveat(const QRectF& title, const QString& text) {
    paintCaption({QPointF(m_inner.left(), title.bottom() + 5), m_inner.bottomRight()},
                 Qt::AlignLeft | Qt::AlignTop, text, theme().warning);
}

void PanePainter::paintText(const QRectF& box, const QString& text, const QColor& colour) {
    setPen(colour);
    drawText(box, Qt::AlignCenter | Qt::TextDontClip | Qt::TextSingleLine, text);
}

QRectF PanePainter::paintCaption(const QRectF& within, Qt::Alignment alignment, const QString& text,
                                 const QColor& dot) {
    const double indent = dot.isValid() ? 12 : 0;
    const QString fitting = QFontMetricsF(font()).elidedText(text, Qt::ElideMiddle, within.width() - indent);
    const QRectF box = textBox(within.adjusted(indent, 0, 0, 0), alignment, fitting);
    const QRectF whole = box.adjusted(-indent, 0, 0, 0);
    paintPlate(whole);
    if (dot.isValid()) {
        setBrush(dot);
        drawEllipse(QPointF(whole.left() + 3.5, box.center().y()), 3.5, 3.5);
    }
    paintText(box, fitting, theme().text);
    return whole;
}

}  // namespace texelscope
