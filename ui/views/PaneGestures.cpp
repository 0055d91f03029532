#include "ui/views/PaneGestures.h"

#include "core/scene/slices/Planes.h"
#include "core/view/layout/Outlines.h"

#include "core/scene/items/ItemObjects.h"
#include "core/scene/items/Pairing.h"
#include <QApplication>
#include <QMouseEvent>

namespace texelscope {

ValueRange draggedRange(const ValueRange& range, const QPointF& step) {
    // Steps are in proportion to the range, so that the drag feels the same at every scale.
    const QPointF fraction = step / 250;
    const double level = std::midpoint(range.low, range.high) + (fraction.y() * range.width());
    const double half = range.width() * std::exp(fraction.x()) / 2;
    return {level - half, level + half};
}

PaneGestures::PaneGestures(Workbench& bench, SliceCanvas& canvas, MeasureGestures& measuring)
    : QObject(&canvas), m_bench(&bench), m_canvas(&canvas), m_measuring(&measuring) {
    canvas.installEventFilter(this);
    setSpaceHeld(false);
}

void PaneGestures::setSpaceHeld(bool held) {
    m_spaceHeld = held;
    m_canvas->setCursor(held ? Qt::OpenHandCursor : Qt::CrossCursor);
}

bool PaneGestures::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (m_canvas->item() == nullptr) return false;
    if (!m_canvas->showsCurrent()) {
        if (event->type() == QEvent::MouseMove) {
            hoverBeside(m_canvas->pixelOf(*dynamic_cast<QMouseEvent*>(event)));
            return true;
        }
        if (event->type() == QEvent::Leave) m_bench->cursor.hover(std::nullopt);
        if (event->type() != QEvent::MouseButtonPress && event->type() != QEvent::Wheel) return false;
        m_bench->loader.show(m_canvas->item()->id);
    }
    switch (event->type()) {
    case QEvent::MouseButtonPress: press(*dynamic_cast<QMouseEvent*>(event)); return true;
    case QEvent::MouseMove: move(*dynamic_cast<QMouseEvent*>(event)); return true;
    case QEvent::MouseButtonRelease: release(*dynamic_cast<QMouseEvent*>(event)); return true;
    case QEvent::Wheel: turnWheel(*dynamic_cast<QWheelEvent*>(event)); return true;
    case QEvent::KeyPress: return pressArrow(*dynamic_cast<QKeyEvent*>(event));
    case QEvent::MouseButtonDblClick:
        if (const auto& click = *dynamic_cast<QMouseEvent*>(event);
            click.button() == Qt::LeftButton && !holdsTool())
            openOrReturn();
        else
            press(click);
        return true;
    case QEvent::Leave:
        m_bench->cursor.hover(std::nullopt);
        m_canvas->setBrushAt(std::nullopt);
        return false;
    default: return false;
    }
}

MeasureGestures::Pointer PaneGestures::pointerAt(const QPointF& pixel) const {
    return {layout().currentTileAt(pixel), pixel, 8 * m_canvas->devicePixelRatio()};
}

PaneGestures::Drag PaneGestures::dragFor(const QMouseEvent& event) {
    const Item& item = *m_bench->document.current();
    if (event.button() == Qt::RightButton) return Drag::Window;
    if (event.button() != Qt::LeftButton || m_spaceHeld) return Drag::Pan;
    if (m_bench->painter.tool() && item.view.framing.arrangement == Arrangement::Single &&
        event.modifiers() == Qt::NoModifier)
        return Drag::Paint;
    if (m_measuring->press(pointerAt(m_last))) return Drag::None;
    if (isOnWipe(m_last)) return Drag::Wipe;
    if (!item.showsSlices()) return Drag::Pan;
    return isOnRotationHandle(m_last) || event.modifiers() == Qt::ShiftModifier ? Drag::Turn
                                                                                : Drag::Crosshair;
}

void PaneGestures::press(const QMouseEvent& event) {
    m_pressed = m_last = m_canvas->pixelOf(event);
    m_pinnedBeforeClick = m_bench->document.current()->pinned();
    m_drag = dragFor(event);
    if (m_drag == Drag::Crosshair) pick(m_last);
    if (m_drag == Drag::Paint) m_bench->painter.press(pointerAt(m_last).tile, m_last);
}

void PaneGestures::move(const QMouseEvent& event) {
    const QPointF pixel = m_canvas->pixelOf(event);
    const QPointF last = std::exchange(m_last, pixel);
    if (event.buttons() == Qt::NoButton) m_drag = Drag::None;
    switch (m_drag) {
    case Drag::Crosshair: pick(pixel); break;
    case Drag::Paint: m_bench->painter.move(pointerAt(pixel).tile, pixel); break;
    case Drag::Turn: rotate(last, pixel); break;
    case Drag::Pan: pan(pixel, pixel - last); break;
    case Drag::Window:
        m_bench->document.editItem([&](Item& item) {
            editDrawnTone(item, [&](ToneMapping& tone) {
                tone.range = draggedRange(tone.range, (pixel - last) / m_canvas->devicePixelRatio());
            });
        });
        break;
    case Drag::Wipe:
        m_bench->document.edit(
            [&](ViewState& view) { view.comparing.wipe = pixel.x() / m_canvas->viewport().width(); });
        break;
    case Drag::None:
        if (!m_measuring->move(pointerAt(pixel)) && !m_spaceHeld) m_canvas->setCursor(cursorAt(pixel));
    }
    m_canvas->setBrushAt(m_bench->painter.hasBrush() ? std::optional(pixel) : std::nullopt);
    hover(pixel);
}

Qt::CursorShape PaneGestures::cursorAt(const QPointF& pixel) const {
    if (holdsTool()) return Qt::CrossCursor;
    if (m_measuring->isOver(pointerAt(pixel))) return Qt::SizeAllCursor;
    if (isOnWipe(pixel)) return Qt::SplitHCursor;
    return isOnRotationHandle(pixel) ? Qt::PointingHandCursor : Qt::CrossCursor;
}

void PaneGestures::release(const QMouseEvent& event) {
    const QPointF pixel = m_canvas->pixelOf(event);
    const Drag drag = std::exchange(m_drag, Drag::None);
    m_bench->painter.release();
    if (event.button() != Qt::LeftButton || m_spaceHeld) return;
    if (drag == Drag::None) m_measuring->release(pointerAt(pixel));
    if ((pixel - m_pressed).manhattanLength() >= QApplication::startDragDistance()) return;
    if (drag == Drag::Pan) pick(pixel);
    if (drag == Drag::Pan || drag == Drag::Crosshair)
        Q_EMIT m_bench->cursor.clicked(event.modifiers().testFlag(Qt::ControlModifier));
}

/// Handles a double-click, which goes from items side by side to one, from a sheet to the image that the
/// first click picked, or from three slices to one, or back again.
void PaneGestures::openOrReturn() {
    if (m_bench->document.onScreen().size() > 1) {
        m_bench->document.setSideBySide({});
        return;
    }
    m_bench->document.editItem([this](Item& item) {
        Framing& framing = item.view.framing;
        const auto [leftItem, leftSheet] = std::exchange(m_leftSheet, {});
        if (framing.arrangement != Arrangement::Single) {
            m_leftSheet = {item.id, framing.arrangement};
            framing.soleAxis = axis();
            arrange(item, Arrangement::Single);
            return;
        }
        item.pin(m_pinnedBeforeClick);
        if (leftItem == item.id)
            arrange(item, leftSheet);
        else
            framing.soleAxis = framing.soleAxis ? std::nullopt : std::optional(axis());
    });
}

void PaneGestures::turnWheel(const QWheelEvent& event) {
    constexpr int notch = QWheelEvent::DefaultDeltasPerStep;
    const int rotation = event.angleDelta().y();
    if (!m_bench->document.current()->showsSlices() ||
        event.modifiers().testFlag(Qt::ControlModifier) != m_bench->preferences.wheelZooms()) {
        m_bench->document.editItem([&](Item& item) {
            zoom(item, layout(), std::pow(1.25, static_cast<double>(rotation) / notch),
                 m_canvas->pixelOf(event));
        });
    } else {
        m_wheelRest += rotation;
        m_bench->document.editItem(
            [this](Item& item) { stepCrosshair(item, axis(), axis(), m_wheelRest / notch); });
        m_wheelRest %= notch;
    }
    hover(m_canvas->pixelOf(event));
}

bool PaneGestures::pressArrow(const QKeyEvent& event) {
    const bool sideways = event.key() == Qt::Key_Left || event.key() == Qt::Key_Right;
    if (!sideways && event.key() != Qt::Key_Up && event.key() != Qt::Key_Down) return false;
    const PaneAxes axes = layout().axes();
    const int step = (event.key() == Qt::Key_Right || event.key() == Qt::Key_Down ? 1 : -1) *
                     (sideways ? axes.acrossSign : axes.downSign);
    m_bench->document.editItem(
        [&](Item& item) { stepCrosshair(item, axis(), sideways ? axes.across : axes.down, step); });
    m_bench->cursor.hover(std::nullopt);
    return true;
}

void PaneGestures::pick(const QPointF& pixel) {
    const std::optional<ImagePoint> imagePoint = layout().imagePointAt(pixel);
    if (!imagePoint) return;
    m_bench->document.editItem([&](Item& item) {
        // Clamping the point to the volume would move it out of an oblique slice.
        if (rotationOf(item, axis()) && !item.contains(imagePoint->position)) return;
        item.pin(*imagePoint);
        if (!item.view.beyondEdges && !item.texelAt(*imagePoint)) item.view.framing.offset = Framing().offset;
    });
}

void PaneGestures::hover(const QPointF& pixel) {
    m_bench->cursor.hover(layout().imagePointAt(pixel));
}

void PaneGestures::hoverBeside(const QPointF& pixel) {
    const Item& own = *m_canvas->item();
    const Item* const current = m_bench->document.current();
    const std::optional<ImagePoint> point = layout().imagePointAt(pixel);
    if (current == nullptr || !point) return;
    Real3 position =
        current->positionOf(linkBetween(*own.dataset, *current->dataset)(own.fractionOf(point->position)));
    if (!own.isVolume() || !current->isVolume()) position.z = current->pinned().position.z;
    m_bench->cursor.hover(ImagePoint{current->view.subresource, position});
}

void PaneGestures::pan(const QPointF& pixel, const QPointF& step) {
    const PaneLayout before = layout();
    m_bench->document.edit([&](ViewState& view) {
        if (view.framing.arrangement == Arrangement::Panorama)
            view.framing.panoramaCamera = before.panoramaIn(before.partAt(pixel)).rotatedBy(step);
        else
            view.framing.cameras[axis()] = before.pannedBy(step);
    });
}

void PaneGestures::rotate(const QPointF& from, const QPointF& to) {
    const Tile tile = layout().currentTileAt(m_pressed);
    m_bench->document.editItem([&](Item& item) {
        rotateCrosshair(item, axis(), tile.imagePointAt(from).position, tile.imagePointAt(to).position);
    });
}

bool PaneGestures::isOnRotationHandle(const QPointF& pixel) const {
    const MeasureGestures::Pointer pointer = pointerAt(pixel);
    return std::ranges::any_of(
        rotationHandles(*m_bench->document.current(), pointer.tile),
        [&](const QPointF& handle) { return QLineF(handle, pixel).length() < pointer.reach; });
}

bool PaneGestures::isOnWipe(const QPointF& pixel) const {
    const Comparing& comparing = m_bench->document.current()->view.comparing;
    return comparing.isSplit() && comparing.mode == CompareMode::Wipe &&
           std::abs(pixel.x() - (comparing.wipe * m_canvas->viewport().width())) <
               6 * m_canvas->devicePixelRatio();
}

}  // namespace texelscope
