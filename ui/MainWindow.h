#pragma once

#include "ui/views/ViewArea.h"

#include <QMainWindow>

class QStackedWidget;

namespace texelscope {

class Actions;

/// Wires the views and panels to a workbench, and takes drops.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Workbench& bench);

    ViewArea& views() const { return *m_views; }
    void closeWithoutAsking();

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void addPanels(const Actions& actions);
    QDockWidget* addPanel(const QString& name, const QString& title, QWidget* panel, QMenu& menu);
    void resetLayout();
    void hideTitlesOfTabs();
    void showItem();
    void showObjects();
    void showTitle();

    Workbench* m_bench;
    ViewArea* m_views;
    QStackedWidget* m_pages;
    std::map<QString, QDockWidget*> m_docks;
    /// Whether the table of objects appears by itself, which it does until the user closes it.
    bool m_offersObjects = true;
    bool m_mayClose = false;
};

}  // namespace texelscope
