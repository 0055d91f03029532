#pragma once

#include "ui/panels/filters/StepCard.h"

class QLabel;
class QMenu;
class QVBoxLayout;

namespace texelscope {

/// The parts of the Filter menu that the panel has buttons for.
struct FilterActions {
    QMenu* steps = nullptr;
    QAction* wipe = nullptr;
    QAction* copyCommand = nullptr;
    QAction* copyMeasureCommand = nullptr;
    QAction* exportObjects = nullptr;
};

/// The current item's filter steps, which never change its file.
class FiltersPanel : public QWidget {
    Q_OBJECT

public:
    FiltersPanel(Workbench& bench, const FilterActions& actions, QAction& exportAction);

private:
    void showStack();

    Workbench* m_bench;
    QLabel* m_origin;
    QVBoxLayout* m_cardColumn;
    std::vector<StepCard*> m_cards;
    int m_itemId = 0;
};

}  // namespace texelscope
