#pragma once

#include <QKeySequence>
#include <QToolBar>

#include "ui/panels/MeasurePanel.h"
#include "ui/panels/filters/FiltersPanel.h"
#include "ui/views/ViewArea.h"

class QMainWindow;
class QMenu;

namespace texelscope {

/// The window's menus and tool bar. Every action is in a menu, with its key.
class Actions : public QObject {
    Q_OBJECT

public:
    using ItemTest = std::function<bool(const Item&)>;

    struct Spec {
        QString text;
        QKeySequence key;
        /// With an icon, the action is also in the tool bar.
        QString icon;
        /// Without this test, the action needs no item.
        ItemTest enabled;
        ItemTest checked;
    };

    Actions(Workbench& bench, QMainWindow& window, ViewArea& views);

    QAction& openAction() const { return *m_open; }
    QAction& exportAction() const { return *m_export; }
    QAction& exportErrorAction() const { return *m_exportError; }
    const FilterActions& filterActions() const { return m_filterActions; }
    const MeasureActions& measureActions() const { return m_measureActions; }
    QMenu& overlayMenu() const { return *m_overlayMenu; }
    QMenu& windowMenu() const { return *m_windowMenu; }
    QToolBar& tools() const { return *m_tools; }

    QMenu& addMenu(const QString& title);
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
    void addFileMenu(ViewArea& views);
    void addWorkspaceActions(QMenu& menu);
    void addEditMenu(ViewArea& views);
    void addHelpMenu();
    void copyFocused() const;
    void refresh();

    Workbench* m_bench;
    QMainWindow* m_window;
    QToolBar* m_tools;
    QAction* m_open = nullptr;
    QAction* m_export = nullptr;
    QAction* m_exportError = nullptr;
    QAction* m_closeAll = nullptr;
    QAction* m_reopen = nullptr;
    QAction* m_undo = nullptr;
    FilterActions m_filterActions;
    MeasureActions m_measureActions;
    QMenu* m_overlayMenu = nullptr;
    QMenu* m_windowMenu = nullptr;
    std::vector<std::pair<QAction*, Spec>> m_actions;
    std::vector<std::pair<QAction*, ItemTest>> m_occasional;
};

inline bool anyItem(const Item& /*item*/) {
    return true;
}

}  // namespace texelscope
