#include "ui/views/PaneGestures.h"

#include <QApplication>
#include <QMouseEvent>

namespace texelscope {

PaneGestures::PaneGestures(Workbench& bench, SliceCanvas& canvas, int axis)
    : QObject(&canvas), m_bench(&bench), m_canvas(&canvas), m_axis(axis) {
    canvas.setMouseTracking(true);
    canvas.setFocusPolicy(Qt::WheelFocus);
    canvas.setContextMenuPolicy(Qt::PreventContextMenu);
    canvas.installEventFilter(this);
    setSpaceHeld(false);
}

void PaneGestures::setSpaceHeld(bool held) {
    m_spaceHeld = held;
    m_canvas->setCursor(held ? Qt::OpenHandCursor : Qt::CrossCursor);
}

bool PaneGestures::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (m_bench->document.current() == nullptr) return false;
    switch (event->type()) {
    case QEvent::MouseButtonPress: press(*dynamic_cast<QMouseEvent*>(event)); return true;
    case QEvent::MouseMove: move(*dynamic_cast<QMouseEvent*>(event)); return true;
    case QEvent::MouseButtonRelease: release(*dynamic_cast<QMouseEvent*>(event)); return true;
    case QEvent::Wheel: turnWheel(*dynamic_cast<QWheelEvent*>(event)); return true;
    case QEvent::KeyPress: return pressArrow(*dynamic_cast<QKeyEvent*>(event));
    case QEvent::MouseButtonDblClick:
        if (const auto& click = *dynamic_cast<QMouseEvent*>(event); click.button() == Qt::LeftButton)
            openOrReturn();
        else
            press(click);
        return true;
    case QEvent::Enter:
    case QEvent::FocusIn: Q_EMIT entered(); return false;
    case QEvent::Leave: m_bench->cursor.hover(std::nullopt); return false;
    default: return false;
    }
}

QPointF PaneGestures::pixelOf(const QSinglePointEvent& event) const {
    return event.position() * m_canvas->devicePixelRatio();
}

void PaneGestures::press(const QMouseEvent& event) {
    const Item& item = *m_bench->document.current();
    m_pressed = m_last = pixelOf(event);
    m_crosshairBeforeClick = item.view.framing.crosshair;
    if (event.button() == Qt::RightButton)
        m_drag = Drag::Window;
    else if (event.button() == Qt::LeftButton && isOnWipe(m_last))
        m_drag = Drag::Wipe;
    else if (event.button() == Qt::MiddleButton || m_spaceHeld || !item.showsSlices())
        m_drag = Drag::Pan;
    else
        m_drag = Drag::Crosshair;
    if (m_drag == Drag::Crosshair) pick(m_last);
}

void PaneGestures::move(const QMouseEvent& event) {
    const QPointF pixel = pixelOf(event);
    const QPointF step = pixel - std::exchange(m_last, pixel);
    if (event.buttons() == Qt::NoButton) m_drag = Drag::None;
    if (m_drag == Drag::Crosshair) pick(pixel);
    if (m_drag == Drag::Pan) pan(pixel, step);
    if (m_drag == Drag::Wipe)
        m_bench->document.edit(
            [&](ViewState& view) { view.comparing.wipe = pixel.x() / m_canvas->viewport().width(); });
    if (m_drag == Drag::None && !m_spaceHeld)
        m_canvas->setCursor(isOnWipe(pixel) ? Qt::SplitHCursor : Qt::CrossCursor);
    if (m_drag == Drag::Window) {
        // Steps are in proportion to the range, so that the drag feels the same at every scale.
        const QPointF share = step / (250 * m_canvas->devicePixelRatio());
        m_bench->document.edit([&](ViewState& view) {
            ValueRange& range = view.tone().range;
            const double level = std::midpoint(range.low, range.high) + (share.y() * range.width());
            const double half = range.width() * std::exp(share.x()) / 2;
            range = {level - half, level + half};
        });
    }
    hover(pixel);
}

void PaneGestures::release(const QMouseEvent& event) {
    const bool stayedPut = (pixelOf(event) - m_pressed).manhattanLength() < QApplication::startDragDistance();
    if (std::exchange(m_drag, Drag::None) == Drag::Pan && event.button() == Qt::LeftButton && stayedPut &&
        !m_spaceHeld)
        pick(pixelOf(event));
}

/// From a sheet to the image that the first click has picked, or from three slices to one, and back.
void PaneGestures::openOrReturn() {
    m_bench->document.editItem([this](Item& item) {
        Framing& framing = item.view.framing;
        const auto [leftItem, leftSheet] = std::exchange(m_leftSheet, {});
        if (framing.arrangement != Arrangement::Single) {
            m_leftSheet = {item.id, framing.arrangement};
            framing.soleAxis = m_axis;
            arrange(item, Arrangement::Single);
            return;
        }
        framing.crosshair = m_crosshairBeforeClick;
        if (leftItem == item.id)
            arrange(item, leftSheet);
        else
            framing.soleAxis = framing.soleAxis ? std::nullopt : std::optional(m_axis);
    });
}

void PaneGestures::turnWheel(const QWheelEvent& event) {
    constexpr int notch = QWheelEvent::DefaultDeltasPerStep;
    const int turn = event.angleDelta().y();
    if (!m_bench->document.current()->showsSlices() ||
        event.modifiers().testFlag(Qt::ControlModifier) != m_bench->preferences.wheelZooms()) {
        m_bench->document.editItem([&](Item& item) {
            zoom(item, layout(), std::pow(1.25, static_cast<double>(turn) / notch), pixelOf(event));
        });
    } else {
        m_wheelRest += turn;
        m_bench->document.edit(
            [this](ViewState& view) { view.framing.crosshair[m_axis] += m_wheelRest / notch; });
        m_wheelRest %= notch;
    }
    hover(pixelOf(event));
}

bool PaneGestures::pressArrow(const QKeyEvent& event) {
    const bool sideways = event.key() == Qt::Key_Left || event.key() == Qt::Key_Right;
    if (!sideways && event.key() != Qt::Key_Up && event.key() != Qt::Key_Down) return false;
    const PaneAxes axes = layout().axes();
    const int step = (event.key() == Qt::Key_Right || event.key() == Qt::Key_Down ? 1 : -1) *
                     (sideways ? axes.acrossSign : axes.downSign);
    m_bench->document.edit(
        [&](ViewState& view) { view.framing.crosshair[sideways ? axes.across : axes.down] += step; });
    m_bench->cursor.hover(std::nullopt);
    return true;
}

void PaneGestures::pick(const QPointF& pixel) {
    const std::optional<Spot> spot = layout().spotAt(pixel);
    if (!spot) return;
    m_bench->document.editItem([&](Item& item) {
        item.pin(*spot);
        if (!item.view.beyondEdges && !item.texelAt(*spot)) item.view.framing.offset = Framing().offset;
    });
}

void PaneGestures::hover(const QPointF& pixel) {
    m_bench->cursor.hover(layout().spotAt(pixel));
}

void PaneGestures::pan(const QPointF& pixel, const QPointF& step) {
    const PaneLayout before = layout();
    m_bench->document.edit([&](ViewState& view) {
        if (view.framing.arrangement == Arrangement::Panorama)
            view.framing.gaze = before.panoramaIn(before.partAt(pixel)).turnedBy(step);
        else
            view.framing.cameras[m_axis] = before.pannedBy(step);
    });
}

bool PaneGestures::isOnWipe(const QPointF& pixel) const {
    const Comparing& comparing = m_bench->document.current()->view.comparing;
    return comparing.isSplit() && comparing.mode == CompareMode::Wipe &&
           std::abs(pixel.x() - (comparing.wipe * m_canvas->viewport().width())) <
               6 * m_canvas->devicePixelRatio();
}

}  // namespace texelscope
