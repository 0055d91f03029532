#pragma once

#include "ui/views/PaneGestures.h"

namespace texelscope {

class IndexSlider;

/// The slice across one axis, with the slider that moves it.
class SlicePane : public QWidget {
    Q_OBJECT

public:
    SlicePane(Workbench& bench, MeasureGestures& measuring, int axis);

    SliceCanvas& canvas() const { return *m_canvas; }
    PaneGestures& gestures() const { return *m_gestures; }

    PaneRequest requestFor(const Item& item) const;

    /// Shows the item's state at once. New texel values follow when they have been drawn.
    void showItem(const Item& item);

private:
    SliceCanvas* m_canvas;
    PaneGestures* m_gestures;
    IndexSlider* m_slider;
};

}  // namespace texelscope
