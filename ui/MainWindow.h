#pragma once

#include "ui/views/ViewArea.h"

#include <QMainWindow>

class QStackedWidget;

namespace texelscope {

class Actions;
class Docks;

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
    void addBrowser(const Actions& actions);
    void showBrowser(bool shown);
    bool isBrowsing() const { return m_layoutBeforeBrowsing.has_value(); }
    void showItem();
    void showTitle();

    Workbench* m_bench;
    ViewArea* m_views;
    QStackedWidget* m_pages;
    Docks* m_docks = nullptr;
    QWidget* m_browser = nullptr;
    QAction* m_browserSwitch = nullptr;
    /// The browser takes the whole window, and the panels come back as they were.
    std::optional<QByteArray> m_layoutBeforeBrowsing;
    bool m_mayClose = false;
};

}  // namespace texelscope
