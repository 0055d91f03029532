#pragma once

#include "ui/models/Hardware.h"

#include <QWidget>

class QLabel;

namespace texelscope {

class FactTable;

/// What the device in use holds, over time and by owner.
class MemoryPanel : public QWidget {
    Q_OBJECT

public:
    explicit MemoryPanel(Hardware& hardware);

private:
    void showSample();

    Hardware* m_hardware;
    /// Current, peak, free and total.
    std::array<QLabel*, 4> m_figures{};
    FactTable* m_table;
};

}  // namespace texelscope
