#include "ui/MainWindow.h"

#include "core/view/Wording.h"
#include "ui/controls/Controls.h"
#include "ui/controls/FocusGuard.h"
#include "ui/dialogs/QuestionBox.h"
#include "ui/dialogs/RawDialog.h"
#include "ui/menus/Actions.h"
#include "ui/panels/ComparePanel.h"
#include "ui/panels/InfoPanel.h"
#include "ui/panels/MessageBar.h"
#include "ui/panels/SamplerPanel.h"
#include "ui/panels/StatusLine.h"
#include "ui/panels/TexelsPanel.h"
#include "ui/panels/device/DevicePanel.h"
#include "ui/panels/device/MemoryPanel.h"
#include "ui/panels/device/TimelinePanel.h"
#include "ui/panels/display/DisplayPanel.h"
#include "ui/panels/display/FieldPanel.h"
#include "ui/panels/display/VolumePanel.h"
#include "ui/panels/filters/FiltersPanel.h"
#include "ui/views/Welcome.h"

#include "core/base/Url.h"
#include "core/scene/items/ItemObjects.h"
#include "ui/browser/TextureBrowser.h"
#include "ui/controls/WheelGuard.h"
#include "ui/dialogs/Dialogs.h"
#include "ui/panels/layers/LayersPanel.h"
#include "ui/panels/objects/ObjectsPanel.h"
#include "ui/panels/textures/BlockPanel.h"
#include "ui/panels/textures/CompressionCard.h"
#include <QDockWidget>
#include <QDropEvent>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QToolBar>

namespace texelscope {
namespace {

/// A stored layout of another version is ignored.
constexpr int layoutVersion = 4;

}  // namespace

MainWindow::MainWindow(Workbench& bench)
    : m_bench(&bench), m_views(new ViewArea(bench)), m_pages(new QStackedWidget) {
    setAcceptDrops(true);
    setDockOptions(AllowTabbedDocks | GroupedDragging);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);

    auto* const welcome = new Welcome(bench.preferences, bench.loader);
    m_pages->addWidget(welcome);
    m_pages->addWidget(m_views);
    auto* const centre = new QWidget;
    auto* const stacked = new QGridLayout(centre);
    stacked->setContentsMargins({});
    stacked->addWidget(m_pages, 0, 0);
    // Messages float over the views, and so never resize them.
    auto* const floating = new QVBoxLayout;
    floating->setContentsMargins(36, 34, 36, 0);
    floating->addWidget(new MessageBar(bench.messages));
    floating->addStretch(1);
    stacked->addLayout(floating, 0, 0);
    setCentralWidget(centre);
    setStatusBar(new StatusLine(bench.document, bench.renderer, bench.volumeRenderer, bench.hardware,
                                bench.probe, bench.jobs));

    const auto* const actions = new Actions(bench, *this, *m_views);
    addPanels(*actions);
    addBrowser(*actions);
    new FocusGuard(*this, [this] {
        if (m_views->isVisible()) m_views->focusMainPane();
    });
    connect(welcome, &Welcome::openAsked, &actions->openAction(), &QAction::trigger);
    connect(&bench.loader, &Loader::needsRawLayout, this, [this](const std::filesystem::path& path) {
        (new RawDialog(m_bench->loader, m_bench->jobs, path, this))->open();
    });
    connect(&bench.restorer, &Restorer::needsLocating, this,
            [this](const std::filesystem::path& wanted) { askToLocate(*m_bench, this, wanted); });
    connect(&bench.workspaces, &Workspaces::needsName, this,
            [this](const std::function<void()>& then) { askWhereToSaveWorkspace(*m_bench, this, then); });
    connect(&bench.messages, &Messages::asked, this,
            [this](const Question& question) { showQuestion(question, this); });
    connect(&bench.workspaces, &Workspaces::changed, this, &MainWindow::showTitle);
    connect(&bench.document, &Document::changed, this, &MainWindow::showItem);

    new WheelGuard(this);
    if (!restoreGeometry(bench.preferences.value("geometry").toByteArray()))
        resize(QSize(1440, 860).boundedTo(screen()->availableSize()));
    resetLayout();
    restoreState(bench.preferences.value("layout").toByteArray(), layoutVersion);
    // The side docks keep their height beside the table, whatever a stored layout says of the corners.
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    showItem();
    showTitle();
}

void MainWindow::addPanels(const Actions& actions) {
    Workbench& bench = *m_bench;
    QMenu& menu = actions.windowMenu();
    auto* const layers = new LayersPanel(bench.document, bench.loader, bench.layers, bench.closed,
                                         bench.thumbnails, bench.messages, actions.layerMenu());
    addPanel("layers", tr("Layers"), layers, menu);
    connect(layers, &LayersPanel::neededHeightChanged, this, &MainWindow::fitLayers, Qt::QueuedConnection);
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
                                                actions.exportErrorAction())),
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

    menu.addSeparator();
    menu.addAction(tr("&Free Up Memory"), &bench.hardware, &Hardware::freeMemory);
    menu.addAction(tr("&Reset Layout"), this, &MainWindow::resetLayout);
    connect(&bench.stacks, &StackEditor::added, filters, &QWidget::show);
    connect(&bench.stacks, &StackEditor::added, filters, &QWidget::raise);
    connect(measure, &QDockWidget::visibilityChanged, &bench.timeCourse, &TimeCourse::setWanted);
    connect(&bench.measurer, &Measurer::added, measure, &QWidget::show);
    connect(&bench.measurer, &Measurer::added, measure, &QWidget::raise);
}

void MainWindow::addBrowser(const Actions& actions) {
    Workbench& bench = *m_bench;
    m_browserSwitch = &actions.browserAction();
    connect(m_browserSwitch, &QAction::toggled, this, &MainWindow::showBrowser);
    connect(&bench.loader, &Loader::chosenChanged, this, [this] {
        if (m_bench->loader.chosen() != 0 && m_bench->document.current() != nullptr &&
            m_bench->loader.chosen() == m_bench->document.current()->id)
            m_browserSwitch->setChecked(false);
    });
    connect(&bench.loader, &Loader::browserAsked, this, [this, &bench, &tools = actions.tools()] {
        if (m_browser == nullptr) {
            auto* const browser = new TextureBrowser(bench.textures);
            m_pages->addWidget(m_browser = browser);
            connect(browser, &TextureBrowser::openAsked, &bench.loader, &Loader::openSeparately);
            connect(browser, &TextureBrowser::closeAsked, m_browserSwitch, &QAction::toggle);
            tools.insertAction(tools.actions().at(1), m_browserSwitch);
            m_browserSwitch->setEnabled(true);
        }
        m_browserSwitch->setChecked(true);
        showTitle();
    });
}

void MainWindow::showBrowser(bool shown) {
    if (shown) {
        m_layoutBeforeBrowsing = saveState(layoutVersion);
        for (const auto& [name, dock] : m_docks) dock->hide();
        m_pages->setCurrentWidget(m_browser);
        m_browser->setFocus();
    } else {
        restoreState(std::exchange(m_layoutBeforeBrowsing, std::nullopt).value(), layoutVersion);
        showItem();
        fitLayers();
    }
    statusBar()->setVisible(!shown);
    showTitle();
}

QDockWidget* MainWindow::addPanel(const QString& name, const QString& title, QWidget* panel, QMenu& menu) {
    QDockWidget* const dock = m_docks[name] = new QDockWidget(title, this);
    dock->setObjectName(name);
    dock->setWidget(panel);
    dock->setMinimumWidth(16 * fontMetrics().height());
    QLabel* const caption = plainLabel(title);
    caption->setObjectName("dockTitle");
    dock->setTitleBarWidget(caption);
    menu.addAction(dock->toggleViewAction());
    connect(dock->toggleViewAction(), &QAction::triggered, dock, &QWidget::raise);
    connect(dock->toggleViewAction(), &QAction::triggered, this,
            [this, name](bool shown) { m_isDismissed[name] = !shown; });
    connect(dock, &QDockWidget::visibilityChanged, this, &MainWindow::hideTitlesOfTabs, Qt::QueuedConnection);
    connect(dock, &QDockWidget::dockLocationChanged, this, &MainWindow::hideTitlesOfTabs,
            Qt::QueuedConnection);
    return dock;
}

void MainWindow::resetLayout() {
    m_browserSwitch->setChecked(false);
    const auto arrange = [this](Qt::DockWidgetArea area, const QStringList& names, int topLines) {
        QDockWidget* const top = m_docks[names[0]];
        QDockWidget* const front = m_docks[names[1]];
        for (const QString& name : names) {
            m_docks[name]->setFloating(false);
            addDockWidget(area, m_docks[name]);
            m_docks[name]->show();
            if (names.indexOf(name) > 1) tabifyDockWidget(front, m_docks[name]);
        }
        front->raise();
        resizeDocks({top, front},
                    {topLines * fontMetrics().height(), height() - ((topLines + 6) * fontMetrics().height())},
                    Qt::Vertical);
    };
    arrange(Qt::LeftDockWidgetArea, {"layers", "memory", "device", "timeline", "texels", "info"}, 15);
    arrange(Qt::RightDockWidgetArea,
            {"display", "filters", "volume", "field", "measure", "sampler", "compare", "block"}, 16);
    resizeDocks({m_docks["layers"], m_docks["display"]},
                {20 * fontMetrics().height(), 23 * fontMetrics().height()}, Qt::Horizontal);
    m_docks["objects"]->setFloating(false);
    addDockWidget(Qt::BottomDockWidgetArea, m_docks["objects"]);
    m_isDismissed.clear();
    showOccasionalPanels();
    fitLayers();
    hideTitlesOfTabs();
}

/// A tab already says what a title would.
void MainWindow::hideTitlesOfTabs() {
    for (const auto& [name, dock] : m_docks) {
        // The totals of the objects are their title.
        const bool tabbed = (name == "objects" && !dock->isFloating()) ||
                            std::ranges::any_of(tabifiedDockWidgets(dock),
                                                [](const QDockWidget* other) { return !other->isHidden(); });
        auto* const caption = qobject_cast<QLabel*>(dock->titleBarWidget());
        caption->setText(tabbed ? "" : dock->windowTitle());
        caption->setStyleSheet(tabbed ? "padding: 0; font-size: 1px" : "");
    }
}

void MainWindow::showTitle() {
    QStringList names;
    if (isBrowsing())
        names << plainTitle(qt(displayName(m_bench->textures.folder())));
    else if (const Item* const item = m_bench->document.current())
        names << plainTitle(qt(item->dataset->name));
    if (const std::filesystem::path path = m_bench->workspaces.path(); !path.empty())
        names << plainTitle(qt(displayName(path)));
    setWindowTitle(names.isEmpty() ? "Texelscope[*]" : names.join(" – ") + "[*] – Texelscope");
    setWindowModified(m_bench->workspaces.isModified());
}

void MainWindow::showItem() {
    if (isBrowsing()) return;
    const Item* const item = m_bench->document.current();
    const bool wasEmpty = m_pages->currentWidget() != m_views;
    m_pages->setCurrentIndex(item != nullptr ? 1 : 0);
    if (wasEmpty && item != nullptr) m_views->focusMainPane();
    showOccasionalPanels();
}

/// Some panels are there only while they apply to the current item.
void MainWindow::showOccasionalPanels() {
    const Document& document = m_bench->document;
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
               m_bench->extremes.isActive();
    });
}

/// The list of items gets the height that it needs, up to a little over half of the window's.
void MainWindow::fitLayers() {
    QDockWidget* const dock = m_docks["layers"];
    const int needed = qobject_cast<LayersPanel*>(dock->widget())->neededHeight() +
                       dock->titleBarWidget()->sizeHint().height();
    resizeDocks({dock}, {std::min(needed, height() * 11 / 20)}, Qt::Vertical);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!event->mimeData()->hasUrls()) return;
    // Accepting a proposed move would tell the file manager to delete the file.
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
    std::vector<std::filesystem::path> paths;
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile())
            paths.push_back(stdPath(url.toLocalFile()));
        else if (isUrl(stdPath(url.toString())) && url.path().contains("zarr", Qt::CaseInsensitive))
            paths.push_back(stdPath(url.toString()));
        else
            m_bench->messages.post(
                {Severity::Error, tr("%1: it is not on this machine. Save it first, and drop the saved file.")
                                      .arg(url.toDisplayString())});
    }
    m_bench->loader.open(paths);
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::closeWithoutAsking() {
    m_mayClose = true;
    // Qt ignores a request to close from within the handling of another.
    QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!std::exchange(m_mayClose, false) && !m_bench->quitting.isHarmless()) {
        event->ignore();
        m_bench->quitting.confirm([this] { closeWithoutAsking(); });
        return;
    }
    m_bench->preferences.setValue("geometry", saveGeometry());
    m_bench->preferences.setValue("layout", m_layoutBeforeBrowsing.value_or(saveState(layoutVersion)));
    QMainWindow::closeEvent(event);
}

}  // namespace texelscope
