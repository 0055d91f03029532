#pragma once

#include "ui/views/SliceCanvas.h"

class QKeyEvent;
class QMouseEvent;
class QSinglePointEvent;
class QWheelEvent;

namespace texelscope {

/// Turns the mouse and the arrow keys on a canvas into changes of the view.
class PaneGestures : public QObject {
    Q_OBJECT

public:
    PaneGestures(Workbench& bench, SliceCanvas& canvas, int axis);

    /// While Space is held, the left button pans.
    void setSpaceHeld(bool held);

Q_SIGNALS:
    void entered();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Drag : std::uint8_t { None, Crosshair, Pan, Window, Wipe };

    PaneLayout layout() const { return m_canvas->layoutOf(*m_bench->document.current()); }
    QPointF pixelOf(const QSinglePointEvent& event) const;
    void press(const QMouseEvent& event);
    void move(const QMouseEvent& event);
    void release(const QMouseEvent& event);
    void openOrReturn();
    void turnWheel(const QWheelEvent& event);
    bool pressArrow(const QKeyEvent& event);
    void pick(const QPointF& pixel);
    void hover(const QPointF& pixel);
    void pan(const QPointF& pixel, const QPointF& step);
    bool isOnWipe(const QPointF& pixel) const;

    Workbench* m_bench;
    SliceCanvas* m_canvas;
    int m_axis;
    bool m_spaceHeld = false;
    Drag m_drag = Drag::None;
    QPointF m_pressed;
    QPointF m_last;
    Index3 m_crosshairBeforeClick;
    /// The item whose sheet a double-click has left, and that sheet.
    std::pair<int, Arrangement> m_leftSheet;
    /// What a touchpad has turned towards the next slice, in eighths of a degree.
    int m_wheelRest = 0;
};

}  // namespace texelscope
