#include "ui/controls/ParameterField.h"

#include "core/base/Errors.h"
#include "core/view/Wording.h"
#include "ui/controls/Controls.h"

#include <QGuiApplication>
#include <QSlider>

namespace texelscope {
namespace {

/// The least of 1, 2 and 5 times a power of ten that is no less than `least`.
double roundStep(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5})
        if (factor * power >= least * 0.999) return factor * power;
    return 10 * power;
}

}  // namespace

ParameterField::ParameterField(Messages& messages, Parameter parameter, Take take)
    : m_messages(&messages), m_parameter(std::move(parameter)), m_take(std::move(take)) {
    auto* const line = new QHBoxLayout(this);
    line->setContentsMargins({});
    line->setSpacing(6);
    const QString name = qt(m_parameter.label);
    const QString help = qt(m_parameter.help);
    if (!m_parameter.choices.empty()) {
        line->addWidget(m_choices = choiceBox(name, help));
        for (std::size_t choice = 0; choice < m_parameter.choices.size(); ++choice)
            m_choices->addItem(m_parameter.choiceTitles.empty() ? capitalised(qt(m_parameter.choices[choice]))
                                                                : qt(m_parameter.choiceTitles[choice]));
        connect(m_choices, &QComboBox::activated, this,
                [this](int choice) { m_take(static_cast<std::size_t>(choice), false); });
        return;
    }

    if (m_parameter.usual || m_parameter.scale >= Parameter::Scale::Value) {
        line->addWidget(m_slider = described(new QSlider(Qt::Horizontal), tr("%1 slider").arg(name), help),
                        1);
        setSliderRange(m_parameter.usual.value_or(ValueRange{0, 1}));
        connect(m_slider, &QSlider::valueChanged, this, &ParameterField::slide);
        connect(m_slider, &QSlider::sliderReleased, this, [this] { m_dragged = false; });
    }
    const bool perAxis = std::holds_alternative<Real3>(m_parameter.initial);
    QString tip = perAxis ? tr("%1. Type 2x2x1 to give each axis its own.").arg(help) : help;
    if (m_parameter.meaning == Parameter::Meaning::TexelLength ||
        m_parameter.meaning == Parameter::Meaning::WorldLength)
        tip += tr(" A length with a unit, such as 1.5um, follows the spacing.");
    line->addWidget(m_field = new ValueField(messages, name, tip, [this](const std::string& text) {
                        m_take(parseArgument(m_parameter, text), false);
                    }));
}

void ParameterField::setInputRange(const ValueRange& range) {
    if (m_parameter.scale == Parameter::Scale::Value) setSliderRange(range);
    if (m_parameter.scale == Parameter::Scale::Difference)
        setSliderRange({range.width() / 400, range.width() / 2});
}

void ParameterField::setSliderRange(const ValueRange& range) {
    constexpr double mostSteps = 400;
    m_step = m_parameter.scale == Parameter::Scale::Whole && m_unit.empty()
                 ? 1
                 : roundStep(range.width() / mostSteps * 1.1);
    m_firstStep = std::ceil((range.low / m_step) - 1e-9);
    const QSignalBlocker blocker(m_slider);
    m_slider->setMaximum(qRound((range.high / m_step) - m_firstStep));
    m_slider->setPageStep(std::max(m_slider->maximum() / 10, 1));
}

/// What is usual depends on the data, so a slider makes room for a value that lies beyond it. A length with a
/// unit slides in that unit.
void ParameterField::fitSlider(double value, const std::string& unit) {
    if (!m_parameter.usual || m_slider->isSliderDown()) return;
    if (std::exchange(m_unit, unit) != unit)
        setSliderRange(unit.empty() || value <= 0 ? *m_parameter.usual : ValueRange{value / 4, 3 * value});
    const double steps = (value / m_step) - m_firstStep;
    if (value <= 0 || (steps >= -0.01 && steps <= m_slider->maximum() + 0.01)) return;
    setSliderRange(unit.empty() ? ValueRange{std::max(std::min(m_parameter.usual->low, value / 4),
                                                      m_parameter.allowed.low),
                                             std::min(4 * value, m_parameter.allowed.high)}
                                : ValueRange{value / 4, 3 * value});
}

void ParameterField::slide(int steps) {
    // Through text, so that three steps of 0.1 are 0.3.
    double value = QString::number((m_firstStep + steps) * m_step, 'g', 12).toDouble();
    if (m_unit.empty()) value = std::clamp(value, m_parameter.allowed.low, m_parameter.allowed.high);
    Argument argument = value;
    if (std::holds_alternative<Real3>(m_parameter.initial)) argument = Real3{value, value, value};
    if (!m_unit.empty()) argument = Lengths{{value, value, value}, m_unit};
    try {
        m_take(argument, m_dragged);
        // A press beside the handle moves it before the slider counts as held.
        m_dragged = m_slider->isSliderDown() || QGuiApplication::mouseButtons().testFlag(Qt::LeftButton);
    } catch (const Error& error) {
        m_messages->post({Severity::Notice, qt(m_parameter.label) + ": " + qt(error.what())});
    }
}

void ParameterField::showArgument(const Argument& argument) {
    if (m_choices != nullptr) {
        m_choices->setCurrentIndex(static_cast<int>(std::get<std::size_t>(argument)));
        return;
    }
    m_field->showValue(qt(argumentText(m_parameter, argument)));
    if (m_slider == nullptr) return;
    const auto* const lengths = std::get_if<Lengths>(&argument);
    const Real3* const perAxis = lengths != nullptr ? &lengths->values : std::get_if<Real3>(&argument);
    m_slider->setEnabled(perAxis != nullptr || std::holds_alternative<double>(argument));
    if (perAxis == nullptr && !std::holds_alternative<double>(argument)) return;
    const double value = perAxis != nullptr ? perAxis->x : std::get<double>(argument);
    fitSlider(value, lengths != nullptr ? lengths->unit : "");
    const QSignalBlocker blocker(m_slider);
    m_slider->setValue(qRound(std::clamp<double>((value / m_step) - m_firstStep, 0, m_slider->maximum())));
}

}  // namespace texelscope
