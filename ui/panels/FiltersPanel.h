#pragma once

#include "ui/panels/StepCard.h"

class QMenu;
class QVBoxLayout;

namespace texelscope {

/// The current item's filter steps, which never change its file.
class FiltersPanel : public QWidget {
    Q_OBJECT

public:
    FiltersPanel(Workbench& bench, QMenu& addMenu, QAction& exportAction);

private:
    void showStack();

    Workbench* m_bench;
    QLabel* m_hint;
    QVBoxLayout* m_cardColumn;
    std::vector<StepCard*> m_cards;
};

}  // namespace texelscope
