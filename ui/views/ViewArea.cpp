#include "ui/views/ViewArea.h"

#include <QApplication>
#include <QGridLayout>
#include <QKeyEvent>

#include "ui/views/ImageBar.h"

namespace texelscope {

ViewArea::ViewArea(Workbench& bench) : m_bench(&bench), m_grid(new QGridLayout) {
    setObjectName("viewArea");
    setAttribute(Qt::WA_StyledBackground);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(1);
    column->addLayout(m_grid, 1);
    column->addWidget(new ImageBar(bench));
    m_grid->setSpacing(1);
    for (int axis = 0; axis < 3; ++axis) {
        SlicePane* const added = m_panes.at(axis) = new SlicePane(bench, axis);
        added->setParent(this);
        added->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        connect(&added->canvas(), &SliceCanvas::viewportChanged, &m_requestTimer,
                qOverload<>(&QTimer::start));
        connect(&added->canvas(), &SliceCanvas::paintedSlice, this, &ViewArea::paintedSlice);
        connect(&added->gestures(), &PaneGestures::entered, this, [this, axis] { m_lastEntered = axis; });
    }
    arrange({2, 1, 0});
    m_requestTimer.setSingleShot(true);
    connect(&m_requestTimer, &QTimer::timeout, this, &ViewArea::request);
    connect(&bench.document, &Document::changed, this, &ViewArea::follow);
    qApp->installEventFilter(this);
}

int ViewArea::activeAxis() const {
    return std::ranges::count(m_arranged, m_lastEntered) > 0 ? m_lastEntered : m_arranged.front();
}

void ViewArea::focusMainPane() {
    m_lastEntered = m_arranged.front();
    pane(m_lastEntered).canvas().setFocus();
}

void ViewArea::zoomBy(double factor) {
    m_bench->document.editItem([&](Item& item) {
        for (const int axis : m_arranged) {
            const PaneLayout layout = pane(axis).canvas().layoutOf(item);
            zoom(item, layout, factor,
                 layout.currentTile().pixelAt(spotOf({}, item.view.framing.crosshair).position));
        }
    });
}

void ViewArea::zoomToOneTexelPerPixel() {
    m_bench->document.editItem([this](Item& item) {
        for (const int axis : m_arranged) {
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
    if (!sole && !item->showsSlices()) sole = order.front();
    arrange(sole ? std::vector{*sole} : std::vector(order.begin(), order.end()));
    for (const int axis : m_arranged) pane(axis).showItem(*item);
}

void ViewArea::arrange(const std::vector<int>& axes) {
    if (std::exchange(m_arranged, axes) == axes) return;
    for (int axis = 0; axis < 3; ++axis) {
        m_grid->removeWidget(&pane(axis));
        pane(axis).setVisible(std::ranges::count(axes, axis) > 0);
    }
    m_grid->addWidget(&pane(axes.front()), 0, 0, 2, axes.size() == 1 ? 2 : 1);
    for (int row = 0; row + 1 < std::ssize(axes); ++row) m_grid->addWidget(&pane(axes[row + 1]), row, 1);
    m_grid->setColumnStretch(0, 5);
    m_grid->setColumnStretch(1, 3);
}

void ViewArea::request() {
    std::vector<PaneRequest> wanted;
    if (const Item* const item = m_bench->document.current()) {
        layout()->activate();
        for (const int axis : m_arranged) wanted.push_back(pane(axis).requestFor(*item));
    }
    m_bench->renderer.request(std::move(wanted));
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
}

}  // namespace texelscope
