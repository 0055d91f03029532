#pragma once

#include <QWidget>

#include "ui/controls/ValueField.h"

class QSlider;

namespace texelscope {

/// A number that can be dragged or typed.
class SliderField : public QWidget {
    Q_OBJECT

public:
    /// Between a slider's whole steps and the number.
    struct Scale {
        std::function<double(int)> valueOf;
        std::function<double(double)> stepsOf;

        static Scale linear(double stepsPerUnit);
    };

    SliderField(Messages& messages, const QString& name, const QString& tip, Scale scale,
                const std::function<void(double)>& take);

    /// The range is the slider's. Any number can be typed.
    void showValue(double value, double low, double high);

private:
    Scale m_scale;
    QSlider* m_slider;
    ValueField* m_field;
};

}  // namespace texelscope
