#include "ui/MainWindow.h"

#include "core/view/Wording.h"
#include "ui/Docks.h"
#include "ui/controls/Controls.h"
#include "ui/controls/FocusGuard.h"
#include "ui/dialogs/QuestionBox.h"
#include "ui/dialogs/RawDialog.h"
#include "ui/menus/Actions.h"
#include "ui/panels/MessageBar.h"
#include "ui/panels/StatusLine.h"
#include "ui/views/Welcome.h"

#include "core/base/Url.h"
#include "ui/browser/TextureBrowser.h"
#include "ui/controls/WheelGuard.h"
#include "ui/dialogs/FileDialogs.h"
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
    m_docks = new Docks(*this, bench, *actions);
    QMenu& menu = actions->windowMenu();
    menu.addSeparator();
    menu.addAction(tr("&Free Up Memory"), &bench.hardware, &Hardware::freeMemory);
    menu.addAction(tr("&Reset Layout"), this, [this] {
        m_browserSwitch->setChecked(false);
        m_docks->resetLayout();
    });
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
    if (!restoreGeometry(bench.preferences.value("geometry").toByteArray())) {
        constexpr QSize usual(1440, 860);
        const QSize room = screen()->availableSize();
        resize(usual.boundedTo(room));
        // Only the window manager knows how much of a small screen its frame takes.
        if (height() + (3 * fontMetrics().height()) > room.height()) setWindowState(Qt::WindowMaximized);
    }
    m_docks->resetLayout();
    restoreState(bench.preferences.value("layout").toByteArray(), layoutVersion);
    // The side docks keep their height beside the table, whatever a stored layout says of the corners.
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    showItem();
    showTitle();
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
        m_docks->hideAll();
        m_pages->setCurrentWidget(m_browser);
        m_browser->setFocus();
    } else {
        restoreState(std::exchange(m_layoutBeforeBrowsing, std::nullopt).value(), layoutVersion);
        showItem();
        m_docks->fitLayers();
    }
    statusBar()->setVisible(!shown);
    showTitle();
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
    m_docks->showOccasionalPanels();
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
