#pragma once

#include "ui/controls/SliderField.h"
#include "ui/session/Workbench.h"

class QComboBox;
class QLabel;

namespace texelscope {

/// How thick the slices are, and the way back from oblique ones.
class SlabControls : public QWidget {
    Q_OBJECT

public:
    explicit SlabControls(Workbench& bench);

    void showItem(const Item& item);

private:
    QComboBox* m_mode;
    SliderField* m_thickness;
    QLabel* m_unit;
    QWidget* m_straighten;
    /// The slider's step.
    double m_finest = 1;
};

/// The first slab is ten of the thickest slices deep.
void setSlabMode(Item& item, RenderMode mode);

}  // namespace texelscope
