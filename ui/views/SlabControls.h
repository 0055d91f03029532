#pragma once

#include "ui/controls/SliderField.h"
#include "ui/document/Document.h"
#include "ui/document/Messages.h"

class QComboBox;
class QLabel;

namespace texelscope {

/// Controls for the slices' thickness, and for resetting oblique slices.
class SlabControls : public QWidget {
    Q_OBJECT

public:
    SlabControls(Document& document, Messages& messages);

    void showItem(const Item& item);

private:
    QComboBox* m_mode;
    SliderField* m_thickness;
    QLabel* m_unit;
    QWidget* m_straighten;
    /// The slider's step.
    double m_finest = 1;
};

/// Sets how a slab's planes are combined. An item's first slab is ten times as thick as its largest texel
/// spacing.
void setSlabMode(Item& item, RenderMode mode);

}  // namespace texelscope
