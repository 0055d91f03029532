#include "ui/panels/filters/StepCard.h"

#include "core/base/Text.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"

#include <QCheckBox>
#include <QRegularExpression>

namespace texelscope {
namespace {

QCheckBox* switchFor(const Filter& filter) {
    const QString title = filter.kernel ? qtPath(filter.kernel->path.filename()) : qt(filter.title);
    const QString about = filter.kernel ? qtPath(filter.kernel->path) : qt(filter.summary);
    auto* const box = described(new QCheckBox(plainCaption(title)), title, {});
    box->setToolTip(plainTip(StepCard::tr("%1. Untick to leave this step out.").arg(about)));
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return box;
}

QString costText(const Analysis::StepFacts& facts) {
    return facts.milliseconds ? durationText(*facts.milliseconds) + " · " + qt(formatBytes(facts.bytes))
                              : StepCard::tr("only where it is seen");
}

}  // namespace

StepCard::StepCard(Workbench& bench, std::size_t position, SharedFilter filter)
    : m_bench(&bench), m_position(position), m_filter(std::move(filter)), m_enabled(switchFor(*m_filter)),
      m_cost(
          described(quietLabel(), tr("Cost of the step"),
                    tr("The time to filter the whole image, and the memory for the result and any scratch"))),
      m_fault(described(paragraph(), tr("Fault of the kernel"), {})),
      m_up(iconButton("chevron-up", tr("Move the step up"), tr("Run this step earlier"))),
      m_down(iconButton("chevron-down", tr("Move the step down"), tr("Run this step later"))),
      m_form(form()) {
    setObjectName("card");
    m_cost->setFont(smallFont());
    m_fault->setObjectName("fault");
    m_fault->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QToolButton* const remove = iconButton("x-lg", tr("Remove the step"), tr("Remove this step"));
    for (const Parameter& parameter : m_filter->parameters) {
        m_fields.push_back(new ParameterField(
            bench.messages, parameter, std::bind_front(&StepCard::setArgument, this, m_fields.size())));
        addRow(*m_form, qt(parameter.label), m_fields.back());
    }

    QWidget* const buttons = row({{m_up, 0}, {m_down, 0}, {remove, 0}});
    buttons->layout()->setSpacing(0);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(9, 5, 9, 4);
    column->setSpacing(4);
    column->addWidget(row({{m_enabled, 1}, {buttons, 0}}));
    column->addWidget(m_fault);
    column->addLayout(m_form);
    column->addWidget(m_cost, 0, Qt::AlignRight);

    StackEditor& stacks = bench.stacks;
    connect(m_enabled, &QCheckBox::clicked, this, [=, this, &stacks](bool on) {
        m_enabled->setChecked(!on);
        stacks.tryEdit([&](Stack& stack) { stack.at(position).enabled = on; });
    });
    for (const auto& [button, other] : {std::pair(m_up, position - 1), {m_down, position + 1}})
        connect(button, &QToolButton::clicked, this, [position, other = other, &stacks] {
            stacks.tryEdit([&](Stack& stack) { std::swap(stack.at(position), stack.at(other)); });
        });
    connect(remove, &QToolButton::clicked, this, [position, &stacks] {
        stacks.tryEdit(
            [&](Stack& stack) { stack.erase(stack.begin() + static_cast<std::ptrdiff_t>(position)); });
    });
}

void StepCard::setArgument(std::size_t index, const Argument& argument, bool continues) {
    // A field that loses the focus as its card goes still hands in its text.
    if (isHidden()) return;
    m_bench->stacks.edit([&](Stack& stack) { stack.at(m_position).step.arguments.at(index) = argument; },
                         continues);
}

void StepCard::showEntry(const Stack& stack, const Analysis::StepFacts* facts) {
    const StackEntry& entry = stack.at(m_position);
    m_enabled->setChecked(entry.enabled);
    m_up->setEnabled(m_position > 0);
    m_down->setEnabled(m_position + 1 < stack.size());
    m_cost->setText(facts != nullptr ? costText(*facts) : "");
    const Arguments& arguments = entry.step.arguments;
    for (int index = 0; index < std::ssize(m_fields); ++index) {
        if (facts != nullptr && facts->inputRange) m_fields[index]->setInputRange(*facts->inputRange);
        m_fields[index]->showArgument(arguments[index]);
        const std::optional<std::size_t>& onlyAfter = m_filter->parameters[index].onlyAfter;
        showRow(*m_form, m_fields[index], !onlyAfter || arguments[index - 1] == Argument(*onlyAfter));
    }
    showFault(entry);
}

void StepCard::showFault(const StackEntry& entry) {
    constexpr int mostLines = 3;
    QString fault = m_filter->kernel ? m_bench->kernels.faultOf(m_filter->kernel->path) : QString();
    const bool isLost = m_filter->kernel && m_bench->recovery.hasLost(m_filter->kernel->path);
    if (isLost) fault = tr("Its result was lost with the GPU.");
    // The compiler indents the code that it quotes, which is too wide for a card.
    QStringList lines = fault.split('\n').filter(QRegularExpression(R"(^\S)")).mid(0, mostLines);
    if (!fault.isEmpty() && !entry.awaitsCompiler && !isLost)
        lines << tr("The last version that compiled is still in use.");
    m_fault->setText(lines.join('\n'));
    m_fault->setToolTip(plainTip(fault));
    m_fault->setVisible(!fault.isEmpty());
}

}  // namespace texelscope
