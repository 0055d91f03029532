#pragma once

#include "ui/controls/ValueField.h"
#include "ui/session/Workbench.h"

class QLabel;
class QToolButton;

namespace texelscope {

class IndexSlider;

/// Plays an item's frames. The bar is hidden unless there are several.
class TimeBar : public QWidget {
    Q_OBJECT

public:
    explicit TimeBar(Workbench& bench);

private:
    void showItem();

    Workbench* m_bench;
    QToolButton* m_play;
    QToolButton* m_loop;
    IndexSlider* m_frame;
    QLabel* m_time;
    ValueField* m_rate;
};

}  // namespace texelscope
