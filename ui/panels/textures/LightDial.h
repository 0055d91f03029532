#pragma once

#include <QWidget>

namespace texelscope {

/// A lit ball, on which the user drags the light. Arrow keys move it too.
class LightDial : public QWidget {
    Q_OBJECT

public:
    LightDial();

    /// The direction to the light, to the right and up, within the unit circle.
    void showLight(const QPointF& light);

Q_SIGNALS:
    void moved(const QPointF& light);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    double radius() const { return (width() / 2.0) - 3; }
    void moveLight(const QPointF& light);

    QPointF m_light;
};

}  // namespace texelscope
