#pragma once

#include "ui/session/Workbench.h"

#include <QWidget>

class QMenu;
class QVBoxLayout;

namespace texelscope {

class OverlayCard;

/// The items that are laid over the current one, each with its settings.
class OverlayList : public QWidget {
    Q_OBJECT

public:
    OverlayList(Workbench& bench, QMenu& others);

private:
    void showItem();

    Workbench* m_bench;
    QWidget* m_add;
    QVBoxLayout* m_cardColumn;
    std::vector<OverlayCard*> m_cards;
};

}  // namespace texelscope
