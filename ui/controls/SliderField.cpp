#include "ui/controls/SliderField.h"

#include <QHBoxLayout>
#include <QSlider>

#include "core/base/Text.h"
#include "ui/controls/Controls.h"

namespace texelscope {

SliderField::Scale SliderField::Scale::linear(double stepsPerUnit) {
    return {[=](int steps) { return steps / stepsPerUnit; },
            [=](double value) { return value * stepsPerUnit; }};
}

SliderField::SliderField(Messages& messages, const QString& name, const QString& tip, Scale scale,
                         const std::function<void(double)>& take)
    : m_scale(std::move(scale)),
      m_slider(described(new QSlider(Qt::Horizontal), tr("%1 slider").arg(name), tip)),
      m_field(new ValueField(messages, name, tip,
                             [take](const std::string& text) { take(parseFinite(text, "it")); })) {
    auto* const line = new QHBoxLayout(this);
    line->setContentsMargins({});
    line->setSpacing(6);
    line->addWidget(m_slider, 1);
    line->addWidget(m_field);
    connect(m_slider, &QSlider::valueChanged, this,
            [this, take](int steps) { take(m_scale.valueOf(steps)); });
}

void SliderField::showValue(double value, double low, double high) {
    const QSignalBlocker blocker(m_slider);
    m_slider->setRange(qRound(m_scale.stepsOf(low)), qRound(m_scale.stepsOf(high)));
    if (!m_slider->isSliderDown()) m_slider->setValue(qRound(m_scale.stepsOf(value)));
    m_field->showValue(QString::number(value, 'g', 7));
}

}  // namespace texelscope
