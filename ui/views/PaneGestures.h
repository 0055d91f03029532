#pragma once

#include "ui/views/MeasureGestures.h"
#include "ui/views/SliceCanvas.h"

class QKeyEvent;
class QMouseEvent;
class QWheelEvent;

namespace texelscope {

/// Turns the mouse and the arrow keys on a canvas into changes of the view.
class PaneGestures : public QObject {
    Q_OBJECT

public:
    PaneGestures(Workbench& bench, SliceCanvas& canvas, MeasureGestures& measuring);

    /// While Space is held, the left button pans.
    void setSpaceHeld(bool held);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Drag : std::uint8_t { None, Crosshair, Turn, Pan, Window, Wipe, Paint };

    int axis() const { return m_canvas->axis(); }
    PaneLayout layout() const { return m_canvas->layoutOf(*m_canvas->item()); }
    MeasureGestures::Pointer pointerAt(const QPointF& pixel) const;
    Drag dragFor(const QMouseEvent& event);
    void press(const QMouseEvent& event);
    void move(const QMouseEvent& event);
    void release(const QMouseEvent& event);
    void openOrReturn();
    void turnWheel(const QWheelEvent& event);
    bool pressArrow(const QKeyEvent& event);
    void pick(const QPointF& pixel);
    void hover(const QPointF& pixel);
    /// Reports the place under the mouse in an item beside the current one, as that place in the current
    /// item.
    void hoverBeside(const QPointF& pixel);
    bool holdsTool() const { return m_bench->measurer.tool() || m_bench->painter.tool(); }
    void pan(const QPointF& pixel, const QPointF& step);
    void rotate(const QPointF& from, const QPointF& to);
    Qt::CursorShape cursorAt(const QPointF& pixel) const;
    bool isOnWipe(const QPointF& pixel) const;
    bool isOnRotationHandle(const QPointF& pixel) const;

    Workbench* m_bench;
    SliceCanvas* m_canvas;

    MeasureGestures* m_measuring;
    bool m_spaceHeld = false;
    Drag m_drag = Drag::None;
    QPointF m_pressed;
    QPointF m_last;
    ImagePoint m_pinnedBeforeClick;
    /// The item whose sheet a double-click has left, and that sheet.
    std::pair<int, Arrangement> m_leftSheet;
    /// The wheel rotation from a touchpad that has not yet added up to a slice, in eighths of a degree.
    int m_wheelRest = 0;
};

/// Changes the width of the range for a drag sideways, and its level for one up or down. `step` is in logical
/// pixels.
ValueRange draggedRange(const ValueRange& range, const QPointF& step);

}  // namespace texelscope
