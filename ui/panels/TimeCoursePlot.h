#pragma once

#include "ui/controllers/TimeCourse.h"
#include "ui/controls/Plot.h"
#include "ui/document/Document.h"

class QLabel;

namespace texelscope {

/// The value under the crosshair over time. It is hidden unless there are several frames.
class TimeCoursePlot : public QWidget {
    Q_OBJECT

public:
    TimeCoursePlot(Document& document, TimeCourse& timeCourse, QAction& exportAction);

private:
    void showCourse();
    void showFrame();

    Document* m_document;
    TimeCourse* m_timeCourse;
    QLabel* m_title;
    Plot* m_plot;
};

}  // namespace texelscope
