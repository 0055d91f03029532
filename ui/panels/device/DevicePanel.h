#pragma once

#include "ui/session/Workbench.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace texelscope {

class FactTable;

/// Every GPU's properties, and the choice of where to compute.
class DevicePanel : public QWidget {
    Q_OBJECT

public:
    explicit DevicePanel(Hardware& hardware);

private:
    void showState(const Hardware::State& state);
    QComboBox* m_choice;
    QLabel* m_reason;
    FactTable* m_table;
    int m_rowInUse = -1;
};

}  // namespace texelscope
