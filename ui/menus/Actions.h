#pragma once

#include <QKeySequence>
#include <QToolBar>

#include "ui/panels/MeasurePanel.h"
#include "ui/panels/filters/FiltersPanel.h"
#include "ui/views/ViewArea.h"

class QMainWindow;
class QMenu;
class QToolButton;

namespace texelscope {

/// The window's menus and tool bar. Every action is in a menu, with its key.
class Actions : public QObject {
    Q_OBJECT

public:
    using ItemTest = std::function<bool(const Item&)>;

    struct Spec {
        QString text;
        QKeySequence key;
        /// With an icon, the action is also in the tool bar while it is enabled.
        QString icon;
        /// Without this test, the action needs no item.
        ItemTest enabled;
        ItemTest checked;
        /// The tool bar has the action only while this holds too.
        ItemTest suitsToolBar;
    };

    Actions(Workbench& bench, QMainWindow& window, ViewArea& views);

    QAction& openAction() const { return *m_open; }
    QAction& exportAction() const { return *m_export; }
    QAction& exportTextureAction() const { return *m_exportTexture; }
    /// The switch between the texture browser and the open items, which the window acts on.
    QAction& browserAction() const { return *m_browser; }
    QAction& exportErrorAction() const { return *m_exportError; }
    const FilterActions& filterActions() const { return m_filterActions; }
    const MeasureActions& measureActions() const { return m_measureActions; }
    QMenu& layerMenu() const { return *m_layerMenu; }
    QMenu& windowMenu() const { return *m_windowMenu; }
    QToolBar& tools() const { return *m_tools; }

    /// Adds a button for an action to the tool bar, which is there while the action is enabled and `suits`
    /// the item.
    QToolButton& addTool(QAction& action, const ItemTest& suits = {});
    QAction* add(QMenu& menu, const Spec& spec, const std::function<void()>& act);
    QAction* addEdit(QMenu& menu, const Spec& spec, const std::function<void(Item&)>& change);
    /// An action that shows one flag of the view, and toggles it.
    void addSwitch(QMenu& menu, Spec spec, const std::function<bool&(ViewState&)>& flag);
    /// `follow` and `showWhile` keep an action in step with the current item.
    void follow(QAction* action, const Spec& spec) { m_actions.emplace_back(action, spec); }
    void showWhile(QAction* action, const ItemTest& test) { m_occasional.emplace_back(action, test); }

private:
    void addSetting(QMenu& menu, const QString& text, const QString& key, bool initial,
                    const std::function<void(bool)>& apply);
    void addFileMenu(QMenu& menu, ViewArea& views);
    void addWorkspaceActions(QMenu& menu);
    void addEditMenu(QMenu& menu, ViewArea& views);
    void addHelpMenu();
    QMenu& addMenu(const QString& title);
    void copyFocused() const;
    void showTools(const Item* item);
    void refresh();

    Workbench* m_bench;
    QMainWindow* m_window;
    QToolBar* m_tools;
    QAction* m_open = nullptr;
    QAction* m_export = nullptr;
    QAction* m_exportError = nullptr;
    QAction* m_exportTexture = nullptr;
    QAction* m_browser = nullptr;
    QAction* m_closeAll = nullptr;
    QAction* m_reopen = nullptr;
    QAction* m_undo = nullptr;
    QAction* m_redo = nullptr;
    FilterActions m_filterActions;
    MeasureActions m_measureActions;
    QMenu* m_layerMenu = nullptr;
    QMenu* m_windowMenu = nullptr;
    std::vector<std::pair<QAction*, Spec>> m_actions;
    std::vector<std::pair<QAction*, ItemTest>> m_occasional;
    /// The action of each button and the items that it suits, by its place in the tool bar.
    std::map<QAction*, std::pair<QAction*, ItemTest>> m_buttons;
};

inline bool anyItem(const Item& /*item*/) {
    return true;
}

}  // namespace texelscope
