#include "ui/panels/StepCard.h"

#include "ui/controls/Controls.h"
#include "ui/controls/ValueField.h"
#include "ui/style/Wording.h"

#include <QCheckBox>
#include <QSlider>

namespace texelscope {

StepCard::StepCard(Workbench& bench, std::size_t position, const Filter& filter)
    : m_bench(&bench), m_position(position), m_filter(&filter),
      m_enabled(described(new QCheckBox(qt(filter.title)), qt(filter.title),
                          tr("%1. Untick to leave this step out.").arg(qt(filter.summary)))),
      m_time(quietLabel()), m_form(form()) {
    setObjectName("card");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    m_time->setToolTip(tr("The time to filter the whole image"));
    QToolButton* const remove = iconButton("x-lg", tr("Remove the step"), tr("Remove this step"));
    for (std::size_t index = 0; index < filter.parameters.size(); ++index)
        addRow(*m_form, qt(filter.parameters[index].label),
               filter.parameters[index].choices.empty() ? makeNumber(index) : makeChoice(index));

    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(9, 6, 9, 9);
    column->addWidget(row({{m_enabled, 1}, {m_time, 0}, {remove, 0}}));
    column->addLayout(m_form);

    connect(m_enabled, &QCheckBox::clicked, this, [this](bool on) {
        m_bench->document.edit([&](ViewState& view) { view.stack.at(m_position).enabled = on; });
    });
    connect(remove, &QToolButton::clicked, this, [this] {
        m_bench->document.edit([this](ViewState& view) {
            view.stack.erase(view.stack.begin() + static_cast<std::ptrdiff_t>(m_position));
        });
    });
}

QWidget* StepCard::makeChoice(std::size_t index) {
    const Parameter& parameter = m_filter->parameters[index];
    QComboBox* const box = choiceBox(qt(parameter.label), qt(parameter.help));
    for (const std::string_view choice : parameter.choices)
        box->addItem(qt(choice).left(1).toUpper() + qt(choice).mid(1));
    connect(box, &QComboBox::activated, this,
            [this, index](int choice) { setArgument(index, static_cast<std::size_t>(choice)); });
    m_showArgument.emplace_back([box](const Argument& argument) {
        box->setCurrentIndex(static_cast<int>(std::get<std::size_t>(argument)));
    });
    return box;
}

QWidget* StepCard::makeNumber(std::size_t index) {
    const Parameter& parameter = m_filter->parameters[index];
    const bool perAxis = std::holds_alternative<Real3>(parameter.initial);
    const QString tip = perAxis ? tr("%1. Type 2x2x1 to give each axis its own.").arg(qt(parameter.help))
                                : qt(parameter.help);
    auto* const field = new ValueField(m_bench->messages, qt(parameter.label), tip,
                                       [this, &parameter, index](const std::string& text) {
                                           setArgument(index, parseArgument(parameter, text));
                                       });
    if (!parameter.usual) {
        m_showArgument.emplace_back([field, &parameter](const Argument& argument) {
            field->showValue(qt(argumentText(parameter, argument)));
        });
        return field;
    }

    const double stepsPerUnit = 200 / parameter.usual->width();
    auto* const slider =
        described(new QSlider(Qt::Horizontal), tr("%1 slider").arg(qt(parameter.label)), qt(parameter.help));
    slider->setRange(qRound(parameter.usual->low * stepsPerUnit),
                     qRound(parameter.usual->high * stepsPerUnit));
    connect(slider, &QSlider::valueChanged, this, [=, this](int steps) {
        const double value = steps / stepsPerUnit;
        setArgument(index, perAxis ? Argument(Real3{value, value, value}) : value);
    });
    m_showArgument.emplace_back([=, &parameter](const Argument& argument) {
        const QSignalBlocker blocker(slider);
        slider->setValue(
            qRound(stepsPerUnit * (perAxis ? std::get<Real3>(argument).x : std::get<double>(argument))));
        field->showValue(qt(argumentText(parameter, argument)));
    });
    return row({{slider, 1}, {field, 0}});
}

void StepCard::setArgument(std::size_t index, const Argument& argument) {
    m_bench->document.edit([&](ViewState& view) {
        // A field that loses the focus as its card goes still hands in its text.
        if (m_position < view.stack.size() && !isHidden())
            view.stack[m_position].step.arguments.at(index) = argument;
    });
}

void StepCard::showEntry(const StackEntry& entry) {
    m_enabled->setChecked(entry.enabled);
    for (int index = 0; index < std::ssize(m_showArgument); ++index) {
        m_showArgument[index](entry.step.arguments[index]);
        const auto& onlyAfter = m_filter->parameters[index].onlyAfter;
        const bool matters =
            !onlyAfter || entry.step.arguments[onlyAfter->first] == Argument(onlyAfter->second);
        if (m_form->isRowVisible(index) != matters) m_form->setRowVisible(index, matters);
    }
}

void StepCard::showTime(std::optional<double> milliseconds) {
    m_time->setText(milliseconds ? durationText(*milliseconds) : "");
}

}  // namespace texelscope
