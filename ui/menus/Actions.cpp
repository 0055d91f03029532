#include "ui/menus/Actions.h"

#include "core/io/Open.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/FactTable.h"
#include "ui/dialogs/Dialogs.h"
#include "ui/dialogs/FileDialogs.h"
#include "ui/dialogs/MeshDialog.h"
#include "ui/dialogs/PictureDialog.h"
#include "ui/menus/Menus.h"

#include "ui/dialogs/CommandPalette.h"
#include "ui/dialogs/MovieDialog.h"
#include "ui/dialogs/TextureDialog.h"
#include "ui/panels/MetadataTree.h"
#include "ui/panels/TexelsPanel.h"
#include "ui/style/Styling.h"
#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>
#include <QMainWindow>
#include <QMenuBar>
#include <QShortcut>
#include <QToolBar>
#include <QToolButton>

namespace texelscope {

Actions::Actions(Workbench& bench, QMainWindow& window, ViewArea& views)
    : QObject(&window), m_bench(&bench), m_window(&window), m_tools(window.addToolBar(tr("Tool Bar"))) {
    m_tools->setObjectName("tools");
    m_tools->setMovable(false);
    m_tools->setIconSize({16, 16});
    addFileMenu(addMenu(tr("&File")), views);
    addEditMenu(addMenu(tr("&Edit")), views);
    QMenu& view = addMenu(tr("&View"));
    m_layerMenu = &addMenu(tr("&Layer"));
    m_filterActions = addFilterMenu(*this, addMenu(tr("F&ilter")), bench, window);
    addLayouts(*this, view, bench, views);
    QMenu& tools = addMenu(tr("&Tools"));
    addMeasuringTools(*this, tools, bench);
    QWidget* const paintBar = addPaintingTools(*this, tools, bench, views);
    m_measureActions = addMeasuring(*this, tools, bench, window);
    addViewMenu(*this, view, bench, views);
    addLayerMenu(*this, *m_layerMenu, bench, window);
    QAction* const paintSettings = m_tools->addWidget(paintBar);
    showWhile(paintSettings, [&bench](const Item&) { return bench.painter.tool().has_value(); });
    m_windowMenu = &addMenu(tr("&Window"));
    addHelpMenu();
    // The measurer passes on every change of the document, once it has followed it.
    connect(&bench.measurer, &Measurer::changed, this, &Actions::refresh);
    connect(&bench.closed, &ClosedItems::changed, this, &Actions::refresh);
    connect(&bench.player, &Player::changed, this, &Actions::refresh);
    connect(&bench.history, &History::changed, this, &Actions::refresh);
    connect(&bench.painter, &LabelPainter::changed, this, &Actions::refresh);
    connect(&bench.objects, &ObjectFinder::changed, this, &Actions::refresh);
    refresh();
}

QMenu& Actions::addMenu(const QString& title) {
    return *m_window->menuBar()->addMenu(title);
}

QAction* Actions::add(QMenu& menu, const Spec& spec, const std::function<void()>& act) {
    QAction* const action = menu.addAction(spec.text, spec.key, this, [this, act] {
        act();
        refresh();
    });
    action->setCheckable(static_cast<bool>(spec.checked));
    const QString name = action->iconText().remove(u'…');
    action->setToolTip(spec.key.isEmpty()
                           ? name
                           : QString("%1 (%2)").arg(name, spec.key.toString(QKeySequence::NativeText)));
    if (!spec.icon.isEmpty()) {
        action->setIcon(icon(spec.icon));
        action->setIconVisibleInMenu(false);
        addTool(*action, spec.suitsToolBar);
    }
    follow(action, spec);
    return action;
}

QToolButton& Actions::addTool(QAction& action, const ItemTest& suits) {
    auto* const button = new QToolButton;
    button->setDefaultAction(&action);
    button->setIconSize(m_tools->iconSize());
    button->setFocusPolicy(Qt::NoFocus);
    button->setAccessibleName(action.iconText().remove(u'…'));
    m_buttons[m_tools->addWidget(button)] = {&action, suits};
    return *button;
}

QAction* Actions::addEdit(QMenu& menu, const Spec& spec, const std::function<void(Item&)>& change) {
    return add(menu, spec, [this, change] { m_bench->document.editItem(change); });
}

void Actions::addSwitch(QMenu& menu, Spec spec, const std::function<bool&(ViewState&)>& flag) {
    if (!spec.enabled) spec.enabled = anyItem;
    spec.checked = [flag](const Item& item) {
        ViewState view = item.view;
        return flag(view);
    };
    addEdit(menu, spec, [flag](Item& item) { flag(item.view) = !flag(item.view); });
}

void Actions::addSetting(QMenu& menu, const QString& text, const QString& key, bool initial,
                         const std::function<void(bool)>& apply) {
    QAction* const action = menu.addAction(text);
    const QVariant stored = m_bench->preferences.value(key);
    action->setCheckable(true);
    action->setChecked(stored.isValid() ? stored.toBool() : initial);
    if (action->isChecked() != initial) apply(!initial);
    connect(action, &QAction::toggled, this, [=, this](bool on) {
        m_bench->preferences.setValue(key, on);
        apply(on);
    });
}

void Actions::addFileMenu(QMenu& menu, ViewArea& views) {
    m_open = add(menu, {tr("&Open…"), QKeySequence::Open, "folder2-open"},
                 [this] { askForFiles(*m_bench, m_window); });
    add(menu, {tr("Open &Folder…"), tr("Ctrl+Shift+O")}, [this] { askForFolder(*m_bench, m_window); });
    add(menu, {tr("Open &URL…"), tr("Ctrl+U")}, [this] { askForUrl(*m_bench, m_window); });
    add(menu, {tr("&Browse a Folder of Textures…"), tr("Ctrl+Shift+B")},
        [this] { askForTextureFolder(*m_bench, m_window); });
    m_browser = add(menu, {tr("Show the Texture Browser"), tr("Ctrl+B")}, doNothing);
    m_browser->setCheckable(true);
    m_browser->setEnabled(false);
    m_browser->setIcon(icon("images"));
    m_browser->setIconVisibleInMenu(false);
    add(menu, {tr("Open Files as Fra&mes…")}, [this] { askForFrames(*m_bench, m_window); });
    add(menu, {tr("Open Ra&w Data…")}, [this] { askForRawFile(*m_bench, m_window); });

    QMenu* const recent = menu.addMenu(tr("Open &Recent"));
    const auto listRecent = [this, recent] {
        recent->clear();
        for (const QString& path : m_bench->preferences.recentFiles())
            recent->addAction(plainCaption(path), this,
                              [this, path] { m_bench->loader.open({stdPath(path)}); });
        recent->menuAction()->setVisible(!recent->isEmpty());
    };
    connect(&menu, &QMenu::aboutToShow, this, listRecent);
    listRecent();
    QMenu& demoMenu = *menu.addMenu(tr("Open &Demo"));
    for (const Demo& demo : demos())
        add(demoMenu, {qt(demo.title)}, [this, &demo] { m_bench->loader.open({demo.name}); });

    menu.addSeparator();
    addWorkspaceActions(menu);
    menu.addSeparator();
    add(menu, {tr("Re&load"), Qt::Key_F5, {}, [](const Item& item) { return item.hasFile(); }},
        [this] { m_bench->loader.reload(); });
    m_export = add(menu, {tr("&Export…"), tr("Ctrl+E"), "box-arrow-up", anyItem},
                   [this] { askWhereToExport(*m_bench, m_window, *m_bench->document.current()); });
    m_exportError =
        add(menu,
            {tr("Export the Error Map…"),
             {},
             {},
             [](const Item& item) { return item.compared.error != nullptr; }},
            [this] {
                askWhereToExport(*m_bench, m_window, *m_bench->document.current(), ExportSubject::ErrorMap);
            });
    add(menu, {tr("Export a &Picture…"), tr("Ctrl+Shift+E"), "camera", anyItem}, [this, &views] {
        (new PictureDialog(*m_bench, views.shots(), views.activeShot(), m_window))->open();
    });
    add(menu, {tr("Export a Mo&vie…"), {}, {}, MovieDialog::suits},
        [this, &views] { (new MovieDialog(*m_bench, views.shots(), views.activeShot(), m_window))->open(); });
    m_exportTexture = add(menu, {tr("Export a Te&xture…"), {}, {}, TextureDialog::suits}, [this] {
        const auto ask =
            std::bind_front(askForFileToSave, std::ref(*m_bench), m_window, tr("Export a texture"));
        (new TextureDialog(*m_bench->document.current(), m_bench->jobs.engine(), m_bench->exporter, ask,
                           m_window))
            ->open();
    });
    add(menu, {tr("Export a Mesh…"), {}, {}, MeshDialog::suits}, [this] {
        const auto ask = std::bind_front(askForFileToSave, std::ref(*m_bench), m_window, tr("Export a mesh"));
        (new MeshDialog(*m_bench->document.current(), m_bench->jobs.engine(), m_bench->exporter, ask,
                        m_window))
            ->open();
    });
    add(menu, {tr("&Close"), tr("Ctrl+W"), {}, anyItem},
        [this] { m_bench->closed.close({m_bench->loader.chosen()}); });
    m_closeAll = add(menu, {tr("Close All"), tr("Ctrl+Alt+W")},
                     [this] { m_bench->closed.close(m_bench->document.ids()); });
    m_reopen =
        add(menu, {tr("Reopen Closed I&tems"), tr("Ctrl+Shift+T")}, [this] { m_bench->closed.reopen(); });
    menu.addSeparator();
    add(menu, {tr("&Quit"), tr("Ctrl+Q")}, [this] { m_window->close(); });
}

void Actions::addWorkspaceActions(QMenu& menu) {
    add(menu, {tr("&Save the Workspace"), tr("Ctrl+S"), "save", anyItem},
        [this] { m_bench->workspaces.save(); });
    add(menu, {tr("Save the Workspace &As…"), tr("Ctrl+Shift+S"), {}, anyItem},
        [this] { askWhereToSaveWorkspace(*m_bench, m_window, [] {}); });
    Restorer& restorer = m_bench->restorer;
    const QList<QAction*> forAbsent{
        add(menu, {tr("Locate a M&issing File…")},
            [this, &restorer] { askToLocate(*m_bench, m_window, restorer.firstWanted().value()); }),
        add(menu, {tr("For&get Missing Files")}, [&restorer] { restorer.forgetAbsent(); })};
    QAction* const restore =
        add(menu, {tr("Restore After a Cras&h")}, [this] { m_bench->autosave.offerAbandoned(); });
    connect(&menu, &QMenu::aboutToShow, this, [&restorer, forAbsent, restore] {
        for (QAction* const action : forAbsent) action->setVisible(restorer.firstWanted().has_value());
        restore->setVisible(Autosave::hasAbandoned());
    });
}

void Actions::addEditMenu(QMenu& menu, ViewArea& views) {
    m_undo = add(menu, {tr("&Undo"), tr("Ctrl+Z")}, [this] { m_bench->history.undo(); });
    m_redo = add(menu, {tr("R&edo"), tr("Ctrl+Shift+Z")}, [this] { m_bench->history.redo(); });
    menu.addSeparator();
    add(menu, {tr("&Copy"), QKeySequence::Copy}, [this] { copyFocused(); });
    add(menu, {tr("Copy the &View"), tr("Ctrl+Shift+V"), {}, anyItem},
        [this, &views] { copyPicture(*m_bench, views.shots().at(views.activeShot())); });
    add(menu, {tr("&Dismiss Messages and the Tool"), Qt::Key_Escape}, [this] {
        m_bench->messages.clear();
        m_bench->measurer.setTool(std::nullopt);
        m_bench->painter.setTool(std::nullopt);
    });
    menu.addSeparator();
    addSetting(menu, tr("&Link Items of One Size"), "linking", true,
               [this](bool on) { m_bench->document.setLinking(on); });
    addSetting(menu, tr("&Reload Files When They Change"), "watching", true,
               [this](bool on) { m_bench->watcher.setEnabled(on); });
    addSetting(menu, tr("&Wheel Zooms, Ctrl+Wheel Changes Slice"), "wheelZooms", false, [](bool) {});
    addSetting(menu, tr("&Neurological Views: Left Is on the Left"), "neurological", false,
               [this](bool on) { m_bench->document.setNeurological(on); });
    addSetting(menu, tr("Light &Theme"), "lightTheme", false,
               [](bool on) { applyTheme(on ? Shade::Light : Shade::Dark); });
}

void Actions::addHelpMenu() {
    QMenu& menu = addMenu(tr("&Help"));
    add(menu, {tr("&Find an Action…"), tr("Ctrl+K")},
        [this] { (new CommandPalette(*m_window, m_bench->document, m_bench->loader))->show(); });
    add(menu, {tr("Mouse and &Keys"), Qt::Key_F1}, [this] {
        QList<QAction*> actions;
        for (const auto& entry : m_actions) actions << entry.first;
        showKeys(actions, m_window);
    });
    add(menu, {tr("&Manual")}, [] { QDesktopServices::openUrl(QUrl::fromLocalFile(installedDocs("docs"))); });
    add(menu, {tr("&About Texelscope")}, [this] { showAbout(m_window); });
}

void Actions::copyFocused() const {
    QString text = m_bench->probe.values();
    for (const QWidget* widget = QApplication::focusWidget(); widget != nullptr;
         widget = widget->parentWidget()) {
        if (const auto* const table = qobject_cast<const FactTable*>(widget)) text = table->selectedText();
        if (const auto* const tree = qobject_cast<const MetadataTree*>(widget)) text = tree->selectedText();
        if (const auto* const texels = qobject_cast<const TexelsPanel*>(widget))
            text = texels->selectedText();
    }
    if (!text.isEmpty()) QApplication::clipboard()->setText(text);
}

void Actions::refresh() {
    const Item* const item = m_bench->document.current();
    m_closeAll->setEnabled(m_bench->document.rowCount() > 0);
    m_reopen->setEnabled(m_bench->closed.canReopen());
    m_undo->setEnabled(m_bench->history.canUndo());
    m_redo->setEnabled(m_bench->history.canRedo());
    for (const auto& [action, test] : m_occasional) action->setVisible(item != nullptr && test(*item));
    for (const auto& [action, spec] : m_actions) {
        if (spec.enabled) action->setEnabled(item != nullptr && spec.enabled(*item));
        if (spec.checked) action->setChecked(item != nullptr && spec.checked(*item));
    }
    showTools(item);
}

/// Shows the buttons that apply, and a separator between each two groups that have any.
void Actions::showTools(const Item* item) {
    QAction* separator = nullptr;
    std::set<QAction*> shown;
    for (QAction* const place : m_tools->actions()) {
        if (place->isSeparator() && !shown.empty()) separator = place;
        const auto button = m_buttons.find(place);
        if (button == m_buttons.end()) continue;
        const auto& [action, suits] = button->second;
        if (action->isEnabled() && (!suits || (item != nullptr && suits(*item))))
            shown.insert({place, separator});
    }
    for (QAction* const place : m_tools->actions())
        if (place->isSeparator() || m_buttons.contains(place)) place->setVisible(shown.contains(place));
}

}  // namespace texelscope
