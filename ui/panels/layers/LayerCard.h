#pragma once

#include "ui/controls/Form.h"
#include "ui/session/LayerEditor.h"
#include <QFrame>

class QCheckBox;
class QComboBox;

namespace texelscope {

class SliderField;
class ValueField;

/// The look of the current scene's active layer, or with none active, the opacity of its own image.
class LayerCard : public QFrame {
    Q_OBJECT

public:
    LayerCard(Document& document, LayerEditor& editor, Messages& messages);

private:
    void edit(const std::function<void(Layer&)>& change);
    void setOpacity(double opacity);
    void showLayer();
    void showColour(const std::optional<std::uint32_t>& colour);

    Document* m_document;
    LayerEditor* m_editor;
    Form* m_form;
    QComboBox* m_style;
    QComboBox* m_blending;
    SliderField* m_opacity;
    QComboBox* m_colourMap;
    QComboBox* m_colour;
    ValueField* m_range;
    QCheckBox* m_hidesLow;
};

}  // namespace texelscope
