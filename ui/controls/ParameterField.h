#pragma once

#include "core/engine/graph/Filter.h"
#include "ui/controls/ValueField.h"

class QComboBox;
class QSlider;

namespace texelscope {

/// The controls for one parameter of a filter: a list of choices, or a number with a slider where one helps.
class ParameterField : public QWidget {
    Q_OBJECT

public:
    /// Takes an argument. The second argument says that a drag goes on. It throws Error for an argument that
    /// it refuses.
    using Take = std::function<void(const Argument&, bool)>;

    ParameterField(Messages& messages, Parameter parameter, Take take);

    /// The values of the step's input, for a parameter that is one of them or a difference of two.
    void setInputRange(const ValueRange& range);
    void showArgument(const Argument& argument);

private:
    void setSliderRange(const ValueRange& range);
    void fitSlider(double value, const std::string& unit);
    void slide(int steps);

    Messages* m_messages;
    Parameter m_parameter;
    Take m_take;
    QComboBox* m_choices = nullptr;
    QSlider* m_slider = nullptr;
    ValueField* m_field = nullptr;
    /// The slider's positions are multiples of this, from `m_firstStep` on.
    double m_step = 1;
    double m_firstStep = 0;
    /// The unit in which the slider counts, or nothing for the parameter's own measure.
    std::string m_unit;
    bool m_dragged = false;
};

}  // namespace texelscope
