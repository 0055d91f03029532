#pragma once

#include "ui/controls/Plot.h"
#include "ui/session/Workbench.h"

class QLabel;

namespace texelscope {

/// The value under the crosshair over time. It is hidden unless there are several frames.
class TimeCoursePlot : public QWidget {
    Q_OBJECT

public:
    TimeCoursePlot(Workbench& bench, QAction& exportAction);

private:
    void showCourse();
    void showFrame();

    Workbench* m_bench;
    QLabel* m_title;
    Plot* m_plot;
};

}  // namespace texelscope
