#pragma once

#include "ui/session/Workbench.h"

#include <QMainWindow>

namespace texelscope {

class Actions;

/// Makes the window's panels, and decides where they are docked and which of them show.
class Docks : public QObject {
    Q_OBJECT

public:
    Docks(QMainWindow& window, Workbench& bench, const Actions& actions);

    void resetLayout();
    void hideAll();
    /// Some panels are there only while they apply to the current item.
    void showOccasionalPanels();
    /// Gives the list of items the height that it needs, up to a little over half of the window's.
    void fitLayers();

private:
    QDockWidget* addPanel(const QString& name, const QString& title, QWidget* panel, QMenu& menu);
    void hideTitlesOfTabs();
    void fitObjects(std::size_t rows);

    QMainWindow* m_window;
    const Document* m_document;
    const ExtremeFinder* m_extremes;
    std::map<QString, QDockWidget*> m_docks;
    /// The panels that the user has closed, which no longer appear by themselves.
    std::map<QString, bool> m_isDismissed;
    bool m_hasFittedObjects = false;
};

}  // namespace texelscope
