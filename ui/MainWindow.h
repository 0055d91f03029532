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
    void addBrowser(const Actions& actions);
    void showBrowser(bool shown);
    bool isBrowsing() const { return m_layoutBeforeBrowsing.has_value(); }
    void resetLayout();
    void hideTitlesOfTabs();
    void showItem();
    void showOccasionalPanels();
    void fitLayers();
    void showTitle();

    Workbench* m_bench;
    ViewArea* m_views;
    QStackedWidget* m_pages;
    std::map<QString, QDockWidget*> m_docks;
    /// The panels that the user has closed, which no longer appear by themselves.
    std::map<QString, bool> m_isDismissed;
    QWidget* m_browser = nullptr;
    QAction* m_browserSwitch = nullptr;
    /// The browser takes the whole window, and the panels come back as they were.
    std::optional<QByteArray> m_layoutBeforeBrowsing;
    bool m_mayClose = false;
};

}  // namespace texelscope
