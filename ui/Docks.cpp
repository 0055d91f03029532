#include "ui/Docks.h"

#include "core/scene/items/ItemObjects.h"
#include "ui/controls/Controls.h"
#include "ui/menus/Actions.h"
#include "ui/panels/ComparePanel.h"
#include "ui/panels/InfoPanel.h"
#include "ui/panels/SamplerPanel.h"
#include "ui/panels/TexelsPanel.h"
#include "ui/panels/device/DevicePanel.h"
#include "ui/panels/device/MemoryPanel.h"
#include "ui/panels/device/TimelinePanel.h"
#include "ui/panels/display/DisplayPanel.h"
#include "ui/panels/display/FieldPanel.h"
#include "ui/panels/display/VolumePanel.h"
#include "ui/panels/filters/FiltersPanel.h"
#include "ui/panels/layers/LayersPanel.h"
#include "ui/panels/objects/ObjectsPanel.h"
#include "ui/panels/textures/BlockPanel.h"
#include "ui/panels/textures/CompressionCard.h"

#include <QDockWidget>
#include <QMenu>

namespace texelscope {

Docks::Docks(QMainWindow& window, Workbench& bench, const Actions& actions)
    : QObject(&window), m_window(&window), m_document(&bench.document), m_extremes(&bench.extremes) {
    QMenu& menu = actions.windowMenu();
    auto* const layers = new LayersPanel(bench.document, bench.loader, bench.layers, bench.closed,
                                         bench.thumbnails, bench.messages, actions.layerMenu());
    addPanel("layers", tr("Layers"), layers, menu);
    connect(layers, &LayersPanel::neededHeightChanged, this, &Docks::fitLayers, Qt::QueuedConnection);
    addPanel("display", tr("Display"),
             new DisplayPanel(bench.document, bench.analysis, bench.ranges, bench.jobs, bench.messages),
             menu);
    QDockWidget* const filters = addPanel(
        "filters", tr("Filters"),
        new FiltersPanel(
            bench.document, bench.stacks, bench.kernels, bench.recovery, bench.loader, bench.analysis,
            bench.messages, actions.filterActions(), actions.exportAction(),
            new CompressionCard(bench.document, bench.comparer, bench.jobs, actions.exportTextureAction())),
        menu);
    addPanel("volume", tr("3D"), scrolling(new VolumePanel(bench.document, bench.analysis, bench.messages)),
             menu);
    addPanel("field", tr("Field"),
             scrolling(new FieldPanel(bench.document, bench.hardware, bench.measurer, bench.loader,
                                      bench.flow, bench.messages)),
             menu);
    QDockWidget* const measure =
        addPanel("measure", tr("Measure"),
                 scrolling(new MeasurePanel(bench.document, bench.measurer, bench.timeCourse, bench.messages,
                                            actions.measureActions())),
                 menu);
    const QDockWidget* const sampler = addPanel(
        "sampler", tr("Sampler"),
        scrolling(new SamplerPanel(bench.document, bench.cursor, bench.sampleProbe, bench.messages)), menu);
    connect(addPanel("compare", tr("Compare"),
                     scrolling(new ComparePanel(bench.document, bench.comparer, bench.extremes,
                                                actions.exportErrorAction(),
                                                *actions.filterActions().regridOntoReference)),
                     menu),
            &QDockWidget::visibilityChanged, &bench.comparer, &Comparer::setWanted);
    connect(&bench.extremes, &ExtremeFinder::started, this, [this] {
        m_isDismissed["compare"] = false;
        showOccasionalPanels();
        m_docks["compare"]->raise();
    });
    auto* const block = new BlockPanel(bench.document, bench.cursor, bench.jobs);
    connect(addPanel("block", tr("Block"), scrolling(block), menu), &QDockWidget::visibilityChanged, block,
            &BlockPanel::setWanted);
    addPanel("info", tr("Info"), new InfoPanel(bench.document, bench.loader, bench.analysis, bench.messages),
             menu);
    auto* const texels = new TexelsPanel(bench.document, bench.cursor, bench.jobs);
    connect(addPanel("texels", tr("Texels"), texels, menu), &QDockWidget::visibilityChanged, texels,
            &TexelsPanel::setWanted);
    connect(sampler, &QDockWidget::visibilityChanged, &bench.sampleProbe, &SampleProbe::setWanted);
    addPanel("memory", tr("Memory"), new MemoryPanel(bench.hardware, bench.messages), menu);
    addPanel("device", tr("Device"), new DevicePanel(bench.hardware), menu);
    auto* const timeline = new TimelinePanel;
    connect(addPanel("timeline", tr("Timeline"), timeline, menu), &QDockWidget::visibilityChanged, timeline,
            &TimelinePanel::setWanted);
    QDockWidget* const objects = addPanel(
        "objects", tr("Objects"),
        new ObjectsPanel(bench.document, bench.stacks, bench.objects, bench.messages,
                         *actions.filterActions().copyMeasureCommand, *actions.filterActions().exportObjects),
        menu);
    connect(objects, &QDockWidget::visibilityChanged, &bench.objects, &ObjectFinder::setWanted);
    connect(&bench.objects, &ObjectFinder::changed, this, [this, &finder = bench.objects] {
        if (finder.listing()) fitObjects(finder.listing()->table->rows());
    });

    connect(&bench.stacks, &StackEditor::added, filters, &QWidget::show);
    connect(&bench.stacks, &StackEditor::added, filters, &QWidget::raise);
    connect(measure, &QDockWidget::visibilityChanged, &bench.timeCourse, &TimeCourse::setWanted);
    connect(&bench.measurer, &Measurer::added, measure, &QWidget::show);
    connect(&bench.measurer, &Measurer::added, measure, &QWidget::raise);
}

QDockWidget* Docks::addPanel(const QString& name, const QString& title, QWidget* panel, QMenu& menu) {
    QDockWidget* const dock = m_docks[name] = new QDockWidget(title, m_window);
    dock->setObjectName(name);
    dock->setWidget(panel);
    dock->setMinimumWidth(16 * m_window->fontMetrics().height());
    QLabel* const caption = plainLabel(title);
    caption->setObjectName("dockTitle");
    dock->setTitleBarWidget(caption);
    menu.addAction(dock->toggleViewAction());
    connect(dock->toggleViewAction(), &QAction::triggered, dock, &QWidget::raise);
    connect(dock->toggleViewAction(), &QAction::triggered, this,
            [this, name](bool shown) { m_isDismissed[name] = !shown; });
    connect(dock, &QDockWidget::visibilityChanged, this, &Docks::hideTitlesOfTabs, Qt::QueuedConnection);
    connect(dock, &QDockWidget::dockLocationChanged, this, &Docks::hideTitlesOfTabs, Qt::QueuedConnection);
    return dock;
}

void Docks::resetLayout() {
    const auto arrange = [this](Qt::DockWidgetArea area, const QStringList& names, int topLines) {
        QDockWidget* const top = m_docks[names[0]];
        QDockWidget* const front = m_docks[names[1]];
        for (const QString& name : names) {
            m_docks[name]->setFloating(false);
            m_window->addDockWidget(area, m_docks[name]);
            m_docks[name]->show();
            if (names.indexOf(name) > 1) m_window->tabifyDockWidget(front, m_docks[name]);
        }
        front->raise();
        m_window->resizeDocks({top, front},
                              {topLines * m_window->fontMetrics().height(),
                               m_window->height() - ((topLines + 6) * m_window->fontMetrics().height())},
                              Qt::Vertical);
    };
    arrange(Qt::LeftDockWidgetArea, {"layers", "memory", "device", "timeline", "texels", "info"}, 15);
    arrange(Qt::RightDockWidgetArea,
            {"display", "filters", "volume", "field", "measure", "sampler", "compare", "block"}, 16);
    m_window->resizeDocks({m_docks["layers"], m_docks["display"]},
                          {20 * m_window->fontMetrics().height(), 23 * m_window->fontMetrics().height()},
                          Qt::Horizontal);
    m_docks["objects"]->setFloating(false);
    m_window->addDockWidget(Qt::BottomDockWidgetArea, m_docks["objects"]);
    m_hasFittedObjects = false;
    m_isDismissed.clear();
    showOccasionalPanels();
    fitLayers();
    hideTitlesOfTabs();
}

void Docks::hideAll() {
    for (const auto& [name, dock] : m_docks) dock->hide();
}

/// A tab already says what a title would.
void Docks::hideTitlesOfTabs() {
    for (const auto& [name, dock] : m_docks) {
        // The totals of the objects are their title.
        const bool tabbed = (name == "objects" && !dock->isFloating()) ||
                            std::ranges::any_of(m_window->tabifiedDockWidgets(dock),
                                                [](const QDockWidget* other) { return !other->isHidden(); });
        auto* const caption = qobject_cast<QLabel*>(dock->titleBarWidget());
        caption->setText(tabbed ? "" : dock->windowTitle());
        caption->setStyleSheet(tabbed ? "padding: 0; font-size: 1px" : "");
    }
}

void Docks::showOccasionalPanels() {
    const Document& document = *m_document;
    const Item* const item = document.current();
    const auto show = [&](const QString& name, const std::function<bool()>& applies) {
        const bool isOffered = item != nullptr && applies();
        m_docks[name]->toggleViewAction()->setEnabled(isOffered);
        if (const bool isShown = isOffered && !m_isDismissed[name]; m_docks[name]->isHidden() == isShown)
            m_docks[name]->setVisible(isShown);
    };
    show("objects", [&] { return listedItemOf(*item) != nullptr; });
    show("volume", [&] { return item->isVolume(); });
    show("field", [&] { return FieldPanel::appliesTo(*item, document); });
    show("block", [&] { return BlockPanel::appliesTo(*item); });
    show("compare", [&] {
        return document.rowCount() > 1 || !item->work.stack.empty() || item->dataset->encoding.linearLight ||
               m_extremes->isActive();
    });
}

/// The table starts low, to leave the views their room. The first one with more rows than that shows makes it
/// taller, unless the user has.
void Docks::fitObjects(std::size_t rows) {
    QDockWidget* const dock = m_docks["objects"];
    if (rows <= 3 || std::exchange(m_hasFittedObjects, true)) return;
    m_window->resizeDocks({dock}, {std::max(dock->height(), m_window->height() * 3 / 10)}, Qt::Vertical);
}

void Docks::fitLayers() {
    QDockWidget* const dock = m_docks["layers"];
    const int needed = qobject_cast<LayersPanel*>(dock->widget())->neededHeight() +
                       dock->titleBarWidget()->sizeHint().height();
    m_window->resizeDocks({dock}, {std::min(needed, m_window->height() * 11 / 20)}, Qt::Vertical);
}

}  // namespace texelscope
