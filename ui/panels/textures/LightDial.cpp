#include "ui/panels/textures/LightDial.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include <QMouseEvent>
#include <QPainter>

namespace texelscope {

LightDial::LightDial() {
    describe(*this, tr("Light"), tr("Drag to move the light"));
    setFixedSize(QSize(3, 3) * fontMetrics().height());
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::OpenHandCursor);
}

void LightDial::showLight(const QPointF& light) {
    m_light = light;
    update();
}

void LightDial::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QPointF centre = QRectF(rect()).center();
    const QPointF spot = centre + (QPointF(m_light.x(), -m_light.y()) * radius());
    QRadialGradient shade(spot, 1.5 * radius());
    shade.setStops({{0, QColor(235, 235, 235)}, {1, QColor(25, 25, 25)}});
    painter.setPen(QPen(hasFocus() ? theme().accent : theme().edge, 1));
    painter.setBrush(shade);
    painter.drawEllipse(centre, radius(), radius());
    painter.setPen(QPen(Qt::black, 1));
    painter.setBrush(theme().warning);
    painter.drawEllipse(spot, 2.5, 2.5);
}

void LightDial::mouseMoveEvent(QMouseEvent* event) {
    const QPointF offset = (event->position() - QRectF(rect()).center()) / radius();
    moveLight({offset.x(), -offset.y()});
}

void LightDial::keyPressEvent(QKeyEvent* event) {
    constexpr std::array<QPointF, 4> steps{{{-0.1, 0}, {0, 0.1}, {0.1, 0}, {0, -0.1}}};
    if (event->key() >= Qt::Key_Left && event->key() <= Qt::Key_Down)
        moveLight(m_light + steps.at(event->key() - Qt::Key_Left));
    else
        QWidget::keyPressEvent(event);
}

void LightDial::moveLight(const QPointF& light) {
    Q_EMIT moved(light / std::max(std::hypot(light.x(), light.y()), 1.0));
}

}  // namespace texelscope
