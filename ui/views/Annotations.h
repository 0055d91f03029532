#pragma once

#include "ui/views/SliceCanvas.h"

namespace texelscope {

/// All that is drawn over a pane's pictures. Around its edges that is the title, the letters of the
/// orientation, the legend of the marks, the scale bar and the colour bar.
class Annotations : public QWidget {
    Q_OBJECT

public:
    Annotations(Workbench& bench, SliceCanvas& canvas);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Workbench* m_bench;
    SliceCanvas* m_canvas;
};

}  // namespace texelscope
