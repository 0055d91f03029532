#pragma once

#include "ui/views/ViewArea.h"

class QMainWindow;
class QMenu;
class QToolBar;

namespace texelscope {

/// The window's menus and tool bar. Every action is in a menu, with its key.
class Actions : public QObject {
    Q_OBJECT

public:
    Actions(Workbench& bench, QMainWindow& window, ViewArea& views);

    QAction& openAction() const { return *m_open; }
    QAction& exportAction() const { return *m_export; }
    QMenu& addFilterMenu() const { return *m_addFilter; }
    QMenu& windowMenu() const { return *m_windowMenu; }

Q_SIGNALS:
    void filterAdded();

private:
    using ItemTest = std::function<bool(const Item&)>;

    struct Spec {
        QString text;
        QKeySequence key;
        QString icon;
        /// Without it, the action needs no item.
        ItemTest enabled;
        ItemTest checked;
    };

    QAction* add(QMenu& menu, const Spec& spec, const std::function<void()>& act);
    QAction* addEdit(QMenu& menu, const Spec& spec, const std::function<void(ViewState&)>& change);
    void addSetting(QMenu& menu, const QString& text, const QString& key, bool initial,
                    const std::function<void(bool)>& apply);

    void addFileMenu();
    void addEditMenu();
    void addViewMenu();
    void addChannelActions(QMenu& menu);
    void addGoMenu();
    void addFilterActions();
    void addHelpMenu();
    void copyFocused() const;
    void showItemAt(int row) const;
    void refresh();

    Workbench* m_bench;
    QMainWindow* m_window;
    ViewArea* m_views;
    QToolBar* m_tools;
    QAction* m_open = nullptr;
    QAction* m_export = nullptr;
    QMenu* m_addFilter = nullptr;
    QMenu* m_windowMenu = nullptr;
    std::vector<std::pair<QAction*, Spec>> m_actions;
    std::vector<QAction*> m_channelTools;
};

}  // namespace texelscope
