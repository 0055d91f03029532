#include "ui/views/ViewArea.h"

#include <QApplication>
#include <QGridLayout>
#include <QKeyEvent>

#include "core/view/looks/Theme.h"
#include "ui/views/FramePacer.h"
#include "ui/views/HistoryBar.h"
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
    column->addWidget(new ImageBar(bench.document, bench.messages));
    column->addWidget(new TimeBar(bench.document, bench.player, bench.messages));
    column->addWidget(new HistoryBar(bench.document, bench.live));
    m_grid->setSpacing(1);
    m_rest->setObjectName("pane");
    for (int axis = 0; axis < 3; ++axis) watch((m_panes.at(axis) = addPane(axis))->canvas(), axis);
    m_volume->setParent(this);
    m_volume->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    watch(*m_volume, volumePane);
    m_arranged = {2, 1, 0, volumePane};
    arrange({m_panes[2], m_panes[1], m_panes[0], m_volume});
    m_requestTimer.setSingleShot(true);
    connect(&m_requestTimer, &QTimer::timeout, this, &ViewArea::request);
    connect(&bench.document, &Document::changed, this, &ViewArea::follow);
    connect(&bench.measurer, &Measurer::toolChanged, this, [this] { m_measuring.cancel(); });
    new FramePacer(bench, *this);  // After the panes, which must hear of a picture first.
    qApp->installEventFilter(this);
}

SlicePane* ViewArea::addPane(int axis) {
    auto* const added = new SlicePane(*m_bench, m_measuring, axis);
    added->setParent(this);
    added->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    connect(&added->canvas(), &SliceCanvas::paintedSlice, this, &ViewArea::paintedSlice);
    return added;
}

void ViewArea::watch(ShaderCanvas& canvas, int pane) {
    connect(&canvas, &ShaderCanvas::viewportChanged, &m_requestTimer, qOverload<>(&QTimer::start));
    connect(&canvas, &ShaderCanvas::entered, this, [this, pane] { m_lastEntered = pane; });
}

SlicePane& ViewArea::pane(int axis) const {
    for (SlicePane* const beside : m_besides)
        if (!beside->isHidden() && beside->canvas().showsCurrent()) return *beside;
    return *m_panes.at(axis);
}

ShaderCanvas& ViewArea::canvas(int pane) const {
    if (pane == volumePane) return *m_volume;
    return this->pane(pane).canvas();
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

std::vector<Shot> ViewArea::shots() const {
    const Document& document = m_bench->document;
    const std::vector<int> ids = document.onScreen();
    std::vector<Shot> shots;
    for (const int id : ids)
        for (const Item& item = *document.find(id);
             const int pane : ids.size() > 1 ? std::vector{PaneAxes::mainAxisOf(item)} : m_arranged)
            shots.push_back({item, pane, canvas(ids.size() > 1 ? m_arranged.front() : pane).viewport(), true,
                             devicePixelRatio(), theme().canvas, ids.size() > 1});
    return shots;
}

int ViewArea::activeShot() const {
    const std::vector<int> ids = m_bench->document.onScreen();
    if (ids.size() > 1)
        return static_cast<int>(std::ranges::find(ids, m_bench->document.current()->id) - ids.begin());
    return static_cast<int>(std::ranges::find(m_arranged, activePane()) - m_arranged.begin());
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
            const double pixelsAcrossLevel0 = tile.image.width() / extentOf(tile.axes, item.fullSize()).x();
            item.view.framing.cameras[axis].zoom =
                pixelsAcrossLevel0 / std::min(tile.texelSize().width(), tile.texelSize().height());
        }
    });
}

void ViewArea::follow() {
    m_requestTimer.start();
    const Item* const item = m_bench->document.current();
    if (item == nullptr) return;
    if (const std::vector<int> ids = m_bench->document.onScreen(); ids.size() > 1) {
        m_arranged = {PaneAxes::mainAxisOf(*item)};
        showSideBySide(ids);
        return;
    }
    m_arranged = panesOf(*item);
    std::vector<QWidget*> widgets(m_arranged.size(), m_volume);
    for (std::size_t place = 0; place < widgets.size(); ++place)
        if (m_arranged[place] != volumePane) widgets[place] = m_panes.at(m_arranged[place]);
    arrange(widgets);
    for (const int axis : axesInSight()) pane(axis).showItem(*item);
    m_volume->redraw();
}

void ViewArea::showSideBySide(const std::vector<int>& ids) {
    while (m_besides.size() < ids.size()) watch(m_besides.emplace_back(addPane(2))->canvas(), -1);
    for (std::size_t place = 0; const int id : ids) {
        const Item& item = *m_bench->document.find(id);
        SlicePane& own = *m_besides[place++];
        own.canvas().setSubject(id, PaneAxes::mainAxisOf(item));
        own.showItem(item);
    }
    arrange({m_besides.begin(), m_besides.begin() + std::ssize(ids)});
}

void ViewArea::arrange(const std::vector<QWidget*>& widgets) {
    if (std::exchange(m_inGrid, widgets) == widgets) return;
    std::vector<QWidget*> all{m_panes[0], m_panes[1], m_panes[2], m_volume};
    all.insert(all.end(), m_besides.begin(), m_besides.end());
    for (QWidget* const widget : all) {
        m_grid->removeWidget(widget);
        widget->setVisible(std::ranges::count(widgets, widget) > 0);
    }
    const auto count = static_cast<int>(widgets.size());
    const int columns = columnsFor(widgets.size());
    for (int place = 0; place < count; ++place)
        m_grid->addWidget(widgets[place], place / columns, place % columns);
    m_grid->removeWidget(m_rest);
    m_rest->setVisible(count % columns > 0);
    if (count % columns > 0)
        m_grid->addWidget(m_rest, count / columns, count % columns, 1, columns - (count % columns));
    for (int column = 0; column < m_grid->columnCount(); ++column)
        m_grid->setColumnStretch(column, column < columns ? 1 : 0);
    for (int row = 0; row < m_grid->rowCount(); ++row)
        m_grid->setRowStretch(row, row * columns < count ? 1 : 0);
}

void ViewArea::request() {
    std::vector<PaneRequest> wanted;
    std::optional<VolumePicture> picture;
    const Item* const item = m_bench->document.current();
    if (item != nullptr) {
        layout()->activate();
        m_bench->document.paneSize = canvas(m_arranged.front()).viewport();
        m_bench->document.pixelRatio = devicePixelRatio();
        for (const QWidget* const widget : m_inGrid)
            if (const auto* const slice = qobject_cast<const SlicePane*>(widget);
                slice != nullptr && slice->canvas().item() != nullptr)
                wanted.push_back(slice->requestFor(*slice->canvas().item()));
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
    if (key == Qt::Key_O) m_bench->document.editItem([&](Item& item) { item.showsOriginal = held; });
    if (key == Qt::Key_X)
        m_bench->document.edit([&](ViewState& view) { view.comparing.showsReference = held; });
    if (key != Qt::Key_Space) return;
    for (const SlicePane* each : findChildren<SlicePane*>()) each->gestures().setSpaceHeld(held);
    m_volume->setSpaceHeld(held);
}

}  // namespace texelscope
