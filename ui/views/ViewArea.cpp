#include "ui/views/ViewArea.h"

#include <QApplication>
#include <QGridLayout>
#include <QKeyEvent>

#include "ui/views/FramePacer.h"
#include "ui/views/ImageBar.h"
#include "ui/views/TimeBar.h"

namespace texelscope {

ViewArea::ViewArea(Workbench& bench)
    : m_bench(&bench), m_grid(new QGridLayout), m_volume(new VolumeCanvas(bench)) {
    setObjectName("viewArea");
    setAttribute(Qt::WA_StyledBackground);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(1);
    column->addLayout(m_grid, 1);
    column->addWidget(new ImageBar(bench));
    column->addWidget(new TimeBar(bench));
    m_grid->setSpacing(1);
    for (int axis = 0; axis < 3; ++axis) {
        SlicePane* const added = m_panes.at(axis) = new SlicePane(bench, m_measuring, axis);
        added->setParent(this);
        added->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        connect(&added->canvas(), &SliceCanvas::paintedSlice, this, &ViewArea::paintedSlice);
    }
    m_volume->setParent(this);
    m_volume->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    for (int pane = 0; pane <= volumePane; ++pane) {
        connect(&canvas(pane), &ShaderCanvas::viewportChanged, &m_requestTimer, qOverload<>(&QTimer::start));
        connect(&canvas(pane), &ShaderCanvas::entered, this, [this, pane] { m_lastEntered = pane; });
    }
    arrange({2, 1, 0, volumePane});
    m_requestTimer.setSingleShot(true);
    connect(&m_requestTimer, &QTimer::timeout, this, &ViewArea::request);
    connect(&bench.document, &Document::changed, this, &ViewArea::follow);
    connect(&bench.measurer, &Measurer::toolChanged, this, [this] { m_measuring.cancel(); });
    new FramePacer(bench, *this);  // After the panes, which must hear of a picture first.
    qApp->installEventFilter(this);
}

ShaderCanvas& ViewArea::canvas(int pane) const {
    if (pane == volumePane) return *m_volume;
    return m_panes.at(pane)->canvas();
}

std::vector<int> ViewArea::axesInSight() const {
    std::vector<int> axes = m_arranged;
    std::erase(axes, volumePane);
    return axes;
}

int ViewArea::activeAxis() const {
    if (activePane() != volumePane) return activePane();
    return m_arranged.size() > 1 ? m_arranged.front() : 2;
}

int ViewArea::activePane() const {
    return std::ranges::count(m_arranged, m_lastEntered) > 0 ? m_lastEntered : m_arranged.front();
}

void ViewArea::focusMainPane() {
    m_lastEntered = m_arranged.front();
    canvas(m_lastEntered).setFocus();
}

void ViewArea::zoomBy(double factor) {
    m_bench->document.editItem([&](Item& item) {
        if (activePane() == volumePane) {
            item.view.framing.orbit =
                m_volume->layoutOf(item).zoomedBy(factor, QRectF({}, m_volume->viewport()).center());
            return;
        }
        for (const int axis : axesInSight()) {
            const PaneLayout layout = pane(axis).canvas().layoutOf(item);
            zoom(item, layout, factor,
                 layout.currentTile().pixelAt(imagePointOf({}, item.view.framing.crosshair).position));
        }
    });
}

void ViewArea::zoomToOneTexelPerPixel() {
    m_bench->document.editItem([this](Item& item) {
        for (const int axis : axesInSight()) {
            const Tile tile = pane(axis).canvas().layoutOf(item).currentTile();
            const double pixelsAcrossLevel0 = tile.image.width() / tile.axes.extentOf(item.fullSize()).x();
            item.view.framing.cameras[axis].zoom =
                pixelsAcrossLevel0 / std::min(tile.texelSize().width(), tile.texelSize().height());
        }
    });
}

void ViewArea::follow() {
    m_requestTimer.start();
    const Item* const item = m_bench->document.current();
    if (item == nullptr) return;
    std::array order = PaneAxes::paneOrder(item->dataset->geometry);
    // A scan of a few slices is best seen as it was taken.
    if (const Index3& size = item->fullSize(); 4 * size.z <= std::min(size.x, size.y))
        std::ranges::stable_partition(order, [](int axis) { return axis == 2; });
    std::optional<int> sole = item->isVolume() ? item->view.framing.soleAxis : 2;
    if (sole.value_or(volumePane) == volumePane && !item->showsSlices()) sole = order.front();
    arrange(sole ? std::vector{*sole} : std::vector{order[0], order[1], order[2], volumePane});
    for (const int axis : axesInSight()) pane(axis).showItem(*item);
    m_volume->redraw();
}

void ViewArea::arrange(const std::vector<int>& panes) {
    if (std::exchange(m_arranged, panes) == panes) return;
    const std::array<QWidget*, 4> widgets{m_panes[0], m_panes[1], m_panes[2], m_volume};
    for (int pane = 0; pane <= volumePane; ++pane) {
        m_grid->removeWidget(widgets.at(pane));
        widgets.at(pane)->setVisible(std::ranges::count(panes, pane) > 0);
    }
    const int span = panes.size() == 1 ? 2 : 1;
    for (int place = 0; const int pane : panes) {
        m_grid->addWidget(widgets.at(pane), place / 2, place % 2, span, span);
        m_grid->setRowStretch(place % 2, 1);
        m_grid->setColumnStretch(place++ % 2, 1);
    }
}

void ViewArea::request() {
    std::vector<PaneRequest> wanted;
    std::optional<VolumePicture> picture;
    const Item* const item = m_bench->document.current();
    if (item != nullptr) {
        layout()->activate();
        for (const int axis : axesInSight()) wanted.push_back(pane(axis).requestFor(*item));
        if (!m_volume->isHidden()) picture = m_volume->layoutOf(*item).picture();
    }
    m_bench->renderer.request(std::move(wanted));
    m_bench->volumeRenderer.request(item != nullptr ? item->id : 0, std::move(picture));
}

bool ViewArea::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::WindowDeactivate && watched == window()) {
        for (const int key : {Qt::Key_Space, Qt::Key_O, Qt::Key_X}) hold(key, false);
    } else if (event->type() == QEvent::KeyPress || event->type() == QEvent::KeyRelease) {
        const auto& key = *dynamic_cast<QKeyEvent*>(event);
        const QWidget* const focus = QApplication::focusWidget();
        const bool typing = focus != nullptr && focus->testAttribute(Qt::WA_InputMethodEnabled);
        const bool pressed = event->type() == QEvent::KeyPress;
        const bool meant = !typing && key.modifiers() == Qt::NoModifier &&
                           QApplication::activeWindow() == window() &&
                           QApplication::activePopupWidget() == nullptr;
        if (!key.isAutoRepeat() && (meant || !pressed)) hold(key.key(), pressed);
    }
    return false;
}

void ViewArea::hold(int key, bool held) {
    if (key == Qt::Key_O) m_bench->document.edit([&](ViewState& view) { view.showsOriginal = held; });
    if (key == Qt::Key_X) m_bench->document.edit([&](ViewState& view) { view.comparing.flipped = held; });
    if (key != Qt::Key_Space) return;
    for (const SlicePane* each : m_panes) each->gestures().setSpaceHeld(held);
    m_volume->setSpaceHeld(held);
}

}  // namespace texelscope
