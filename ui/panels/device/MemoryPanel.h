#pragma once

#include "ui/controllers/Hardware.h"
#include "ui/controls/ValueField.h"

#include <QWidget>

class QLabel;

namespace texelscope {

class FactTable;

/// What the device in use holds, over time and by owner.
class MemoryPanel : public QWidget {
    Q_OBJECT

public:
    MemoryPanel(Hardware& hardware, Messages& messages);

private:
    void showSample();

    Hardware* m_hardware;
    /// Current, peak, free and total.
    std::array<QLabel*, 4> m_figures{};
    ValueField* m_budget;
    FactTable* m_table;
};

}  // namespace texelscope
