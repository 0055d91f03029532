#pragma once

#include "ui/views/SliceCanvas.h"

namespace texelscope {

/// The room, in logical pixels, that a texel needs for the values of these channels to be written on it.
QSizeF roomForLabels(const Item& item);

/// All that is drawn over a slice: crosshair, letters, scale bar, colour bar, and the grid and values of
/// large texels.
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
