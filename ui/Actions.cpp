#include "ui/Actions.h"

#include "core/io/Open.h"
#include "ui/controls/FactTable.h"
#include "ui/dialogs/Dialogs.h"
#include "ui/style/Theme.h"
#include "ui/style/Wording.h"

#include <QApplication>
#include <QClipboard>
#include <QMainWindow>
#include <QMenuBar>
#include <QShortcut>
#include <QToolBar>

namespace texelscope {
namespace {

bool anyItem(const Item& /*item*/) {
    return true;
}
bool hasFrames(const Item& item) {
    return item.dataset->layout.frames > 1;
}

}  // namespace

Actions::Actions(Workbench& bench, QMainWindow& window, ViewArea& views)
    : QObject(&window), m_bench(&bench), m_window(&window), m_views(&views),
      m_tools(window.addToolBar(tr("Tool Bar"))) {
    m_tools->setObjectName("tools");
    m_tools->setMovable(false);
    m_tools->setIconSize({16, 16});
    addFileMenu();
    addEditMenu();
    addViewMenu();
    addGoMenu();
    addFilterActions();
    m_windowMenu = window.menuBar()->addMenu(tr("&Window"));
    addHelpMenu();
    connect(&bench.document, &Document::changed, this, &Actions::refresh);
    refresh();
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
        m_tools->addAction(action);
        m_tools->widgetForAction(action)->setAccessibleName(name);
    }
    m_actions.emplace_back(action, spec);
    return action;
}

QAction* Actions::addEdit(QMenu& menu, const Spec& spec, const std::function<void(ViewState&)>& change) {
    return add(menu, spec, [this, change] { m_bench->document.edit(change); });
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

void Actions::addFileMenu() {
    QMenu& menu = *m_window->menuBar()->addMenu(tr("&File"));
    m_open = add(menu, {tr("&Open…"), QKeySequence::Open, "folder2-open"},
                 [this] { askForFiles(*m_bench, m_window); });
    add(menu, {tr("Open &Folder…"), tr("Ctrl+Shift+O")}, [this] { askForFolder(*m_bench, m_window); });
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
    add(menu, {tr("Re&load"), Qt::Key_F5, {}, anyItem}, [this] { m_bench->loader.reload(); });
    m_export = add(menu, {tr("&Export…"), tr("Ctrl+E"), "box-arrow-up", anyItem},
                   [this] { askWhereToExport(*m_bench, m_window); });
    add(menu, {tr("&Close"), tr("Ctrl+W"), {}, anyItem},
        [this] { m_bench->loader.close(m_bench->loader.chosen()); });
    menu.addSeparator();
    add(menu, {tr("&Quit"), tr("Ctrl+Q")}, [this] { m_window->close(); });
}

void Actions::addEditMenu() {
    QMenu& menu = *m_window->menuBar()->addMenu(tr("&Edit"));
    add(menu, {tr("&Copy"), QKeySequence::Copy}, [this] { copyFocused(); });
    add(menu, {tr("&Dismiss Messages"), Qt::Key_Escape}, [this] { m_bench->messages.clear(); });
    menu.addSeparator();
    addSetting(menu, tr("&Link Items of One Size"), "linking", true,
               [this](bool on) { m_bench->document.setLinking(on); });
    addSetting(menu, tr("&Wheel Zooms, Ctrl+Wheel Changes Slice"), "wheelZooms", false, [](bool) {});
    addSetting(menu, tr("Light &Theme"), "lightTheme", false,
               [](bool on) { applyTheme(on ? Shade::Light : Shade::Dark); });
}

void Actions::addViewMenu() {
    QMenu& menu = *m_window->menuBar()->addMenu(tr("&View"));
    const auto showsThree = [](const Item& item) { return item.isVolume() && !item.view.framing.soleAxis; };
    m_tools->addSeparator();
    addEdit(menu, {tr("&Three Slices"), tr("Ctrl+3"), "grid-1x2", &Item::isVolume, showsThree},
            [](ViewState& view) { view.framing.soleAxis.reset(); });
    addEdit(menu, {tr("&One Slice"), tr("Ctrl+1"), "square", &Item::isVolume, std::not_fn(showsThree)},
            [this](ViewState& view) { view.framing.soleAxis = m_views->activeAxis(); });

    menu.addSeparator();
    m_tools->addSeparator();
    addEdit(menu, {tr("&Fit"), Qt::Key_F, "arrows-fullscreen", anyItem},
            [](ViewState& view) { view.framing.cameras = {}; });
    add(menu, {tr("One Texel per &Pixel"), tr("Ctrl+0"), "aspect-ratio", anyItem},
        [this] { m_views->zoomToOneTexelPerPixel(); });
    add(menu, {tr("Zoom &In"), Qt::Key_Plus, {}, anyItem}, [this] {
        m_views->zoomBy(2);
    })->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    add(menu, {tr("Zoom O&ut"), Qt::Key_Minus, {}, anyItem}, [this] { m_views->zoomBy(0.5); });

    menu.addSeparator();
    m_tools->addSeparator();
    add(menu, {tr("&Automatic Range"), Qt::Key_W, "circle-half", anyItem},
        [this] { m_bench->analysis.fitRange(); });
    add(menu, {tr("Full Ra&nge"), tr("Shift+W"), {}, anyItem}, [this] { m_bench->analysis.showFullRange(); });
    addEdit(menu,
            {tr("&Linear Interpolation"), Qt::Key_I, "bezier2", anyItem,
             [](const Item& item) { return item.view.interpolation == Interpolation::Linear; }},
            [](ViewState& view) {
                view.interpolation = view.interpolation == Interpolation::Linear ? Interpolation::Nearest
                                                                                 : Interpolation::Linear;
            });
    addChannelActions(*menu.addMenu(tr("&Channel Alone")));

    menu.addSeparator();
    add(menu, {tr("&Reset View"), Qt::Key_Home, {}, anyItem}, [this] {
        m_bench->document.edit([home = m_bench->document.current()->homeFraming()](ViewState& view) {
            view.framing = home;
            view.channel.reset();
            view.gamma = 1;
        });
        m_bench->analysis.resetRange();
    });
}

void Actions::addChannelActions(QMenu& menu) {
    m_channelTools.push_back(m_tools->addSeparator());
    const std::array names{tr("Red, or the First"), tr("Green, or the Second"), tr("Blue, or the Third"),
                           tr("Alpha, or the Fourth")};
    for (int index = 0; index < 4; ++index) {
        const QString letter("RGBA"[index]);
        // In grey and alpha, A is the second channel and there is no green.
        const auto channelOf = [index](const Item& item) {
            const std::int64_t count = item.dataset->layout.image.channels;
            if (item.dataset->isColour && count == 2 && index > 0) return index == 3 ? 1 : -1;
            return count > 1 && index < count ? index : -1;
        };
        const Spec spec{names.at(index),
                        letter,
                        {},
                        [=](const Item& item) { return channelOf(item) >= 0; },
                        [=](const Item& item) { return item.view.channel == channelOf(item); }};
        QAction* const action = addEdit(menu, spec, [=, this](ViewState& view) {
            const int channel = channelOf(*m_bench->document.current());
            view.channel = view.channel == channel ? std::nullopt : std::optional(channel);
        });
        QAction* const tool =
            m_channelTools.emplace_back(m_tools->addAction(letter, action, &QAction::trigger));
        tool->setCheckable(true);
        tool->setToolTip(tr("%1 channel alone (%2)").arg(names.at(index), letter));
        m_tools->widgetForAction(tool)->setAccessibleName(names.at(index));
        m_actions.emplace_back(tool, spec);
    }
}

void Actions::addGoMenu() {
    QMenu& menu = *m_window->menuBar()->addMenu(tr("&Go"));
    add(menu, {tr("To a &Position…"), tr("Ctrl+G"), {}, anyItem},
        [this] { askForPosition(*m_bench, m_window); });
    const auto stepSlice = [this](int step) {
        m_bench->document.edit(
            [&](ViewState& view) { view.framing.crosshair[m_views->activeAxis()] += step; });
        m_bench->probe.hover(std::nullopt);
    };
    menu.addSeparator();
    add(menu, {tr("&Next Slice"), Qt::Key_PageUp, {}, &Item::isVolume}, [=] { stepSlice(1); });
    add(menu, {tr("P&revious Slice"), Qt::Key_PageDown, {}, &Item::isVolume}, [=] { stepSlice(-1); });
    addEdit(menu, {tr("Next &Frame"), Qt::Key_Period, {}, hasFrames},
            [](ViewState& view) { ++view.subresource.frame; });
    addEdit(menu, {tr("Previous Fra&me"), Qt::Key_Comma, {}, hasFrames},
            [](ViewState& view) { --view.subresource.frame; });

    const auto stepItem = [this](int step) {
        const int count = m_bench->document.rowCount();
        showItemAt((m_bench->document.rowOf(m_bench->loader.chosen()) + step + count) % count);
    };
    menu.addSeparator();
    add(menu, {tr("Next &Item"), tr("Ctrl+Tab"), {}, anyItem}, [=] { stepItem(1); });
    add(menu, {tr("Previous I&tem"), tr("Ctrl+Shift+Tab"), {}, anyItem}, [=] { stepItem(-1); });
    for (int row = 0; row < 9; ++row)
        new QShortcut(Qt::Key_1 + row, m_window, [this, row] { showItemAt(row); });
}

void Actions::addFilterActions() {
    QMenu& menu = *m_window->menuBar()->addMenu(tr("Fi&lter"));
    m_addFilter = new QMenu(m_window);
    for (const Filter& filter : filters()) {
        m_addFilter->addAction(add(menu, {qt(filter.title), {}, {}, anyItem}, [this, &filter] {
            m_bench->document.edit([&](ViewState& view) { view.stack.push_back({Step(filter)}); });
            Q_EMIT filterAdded();
        }));
    }
    menu.addSeparator();
    addEdit(menu,
            {tr("&Remove All Filters"), {}, {}, [](const Item& item) { return !item.view.stack.empty(); }},
            [](ViewState& view) { view.stack.clear(); });
}

void Actions::addHelpMenu() {
    QMenu& menu = *m_window->menuBar()->addMenu(tr("&Help"));
    add(menu, {tr("Mouse and &Keys"), Qt::Key_F1}, [this] {
        QList<QAction*> actions;
        for (const auto& entry : m_actions) actions << entry.first;
        showKeys(actions, m_window);
    });
    add(menu, {tr("&About Texelscope")}, [this] { showAbout(m_window); });
}

void Actions::copyFocused() const {
    const auto* const table = qobject_cast<const FactTable*>(QApplication::focusWidget());
    const QString text = table != nullptr ? table->selectedText() : m_bench->probe.values();
    if (!text.isEmpty()) QApplication::clipboard()->setText(text);
}

void Actions::showItemAt(int row) const {
    if (row < m_bench->document.rowCount()) m_bench->loader.show(m_bench->document.items()[row].id);
}

void Actions::refresh() {
    const Item* const item = m_bench->document.current();
    for (QAction* tool : m_channelTools)
        tool->setVisible(item != nullptr && item->dataset->layout.image.channels > 1);
    for (const auto& [action, spec] : m_actions) {
        if (spec.enabled) action->setEnabled(item != nullptr && spec.enabled(*item));
        if (spec.checked) action->setChecked(item != nullptr && spec.checked(*item));
    }
}

}  // namespace texelscope
