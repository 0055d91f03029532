#pragma once

#include "ui/session/Workbench.h"
#include <QWidget>

class QComboBox;
class QLabel;

namespace texelscope {

/// The count and the volume of the current item's objects, their table, and a plot of its columns.
class ObjectsPanel : public QWidget {
    Q_OBJECT

public:
    ObjectsPanel(Workbench& bench, QAction& copyCommand, QAction& exportTable);

    QSize sizeHint() const override { return {600, 13 * fontMetrics().height()}; }

private:
    void showTotals();
    void showItems();
    void showColumns();

    Workbench* m_bench;
    QLabel* m_totals;
    QLabel* m_selected;
    QLabel* m_fault;
    QComboBox* m_whole;
    QComboBox* m_values;
    QComboBox* m_colour;
    QComboBox* m_across;
    QComboBox* m_up;
};

}  // namespace texelscope
