#include "ui/panels/filters/StepCard.h"

#include "core/base/Text.h"
#include "core/view/ImageNames.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include "ui/controls/ExpressionField.h"
#include "ui/panels/MessageBar.h"
#include "ui/panels/filters/ImagePicker.h"

#include "ui/panels/filters/LevelHistogram.h"
#include <QCheckBox>
#include <QCoreApplication>
#include <QMenu>
#include <QRegularExpression>
#include <QScrollArea>

namespace texelscope {
namespace {

QCheckBox* switchFor(const Filter& filter) {
    const QString title = filter.file ? qtPath(filter.file->path.filename()) : qt(filter.title);
    const QString about = filter.file ? qtPath(filter.file->path) : qt(filter.summary);
    auto* const box = described(new QCheckBox(plainCaption(title)), title, {});
    box->setToolTip(plainTip(StepCard::tr("%1. Untick to leave this step out.").arg(about)));
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return box;
}

QLabel* faultLabel(const QString& name) {
    QLabel* const label = described(paragraph(), name, {});
    label->setObjectName("fault");
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QString costText(const Analysis::StepFacts& facts) {
    if (facts.milliseconds == 0) return StepCard::tr("not used by the result");
    return facts.milliseconds ? durationText(*facts.milliseconds) + " · " + qt(formatBytes(facts.bytes))
                              : StepCard::tr("only where it is seen");
}

}  // namespace

StepCard::StepCard(Document& document, StackEditor& stacks, KernelFiles& kernels, Recovery& recovery,
                   Loader& loader, Messages& messages, std::size_t position, const StackEntry& entry)
    : m_document(&document), m_stacks(&stacks), m_kernels(&kernels), m_recovery(&recovery), m_loader(&loader),
      m_messages(&messages), m_position(position), m_stepId(entry.id), m_filter(entry.step.filter),
      m_enabled(switchFor(*m_filter)),
      m_cost(described(quietLabel(), tr("Cost of the step"),
                       tr("The time to filter the whole image, and the memory for the result"))),
      m_kernelFault(faultLabel(tr("Fault of the kernel"))), m_stepFault(faultLabel(tr("Fault of the step"))),
      m_up(iconButton("chevron-up", tr("Move the step up"), tr("Run this step earlier"))),
      m_down(iconButton("chevron-down", tr("Move the step down"), tr("Run this step later"))),
      m_form(new Form) {
    setObjectName("card");
    m_cost->setFont(smallFont());

    QToolButton* const remove = iconButton("x-lg", tr("Remove the step"), tr("Remove this step"));
    if (ThresholdArguments::of(entry.step)) {
        m_form->addRow(
            m_levels = new LevelHistogram([this](const ThresholdArguments& arguments, bool continues) {
                m_stacks->tryEdit([&](Stack& stack) { arguments.putInto(stack.at(m_position).step); },
                                  continues);
            }));
    }
    // An expression comes first on a card, although a command has it last.
    m_fields.resize(m_filter->parameters.size());
    for (const bool isExpression : {true, false})
        for (std::size_t index = 0; index < m_fields.size(); ++index)
            if ((m_filter->parameters[index].meaning == Parameter::Meaning::Expression) == isExpression)
                m_fields[index] = addField(index);
    addInputAndName();
    QWidget* const buttons = row({{makeMenuButton(), 0}, {m_up, 0}, {m_down, 0}, {remove, 0}});
    buttons->layout()->setSpacing(0);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(9, 5, 9, 4);
    column->setSpacing(4);
    column->addWidget(row({{m_enabled, 1}, {buttons, 0}}));
    column->addWidget(m_kernelFault);
    column->addWidget(m_stepFault);
    column->addLayout(m_form);
    column->addWidget(m_cost, 0, Qt::AlignRight);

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

StepCard::Field StepCard::addField(std::size_t index) {
    const Parameter& parameter = m_filter->parameters[index];
    if (parameter.meaning == Parameter::Meaning::Expression) return addExpressionField(index);
    const QString label = qt(parameter.label);
    if (parameter.meaning == Parameter::Meaning::ImageName) {
        auto* const picker =
            new ImagePicker(*m_document, m_position, parameter.isOptional ? tr("None") : "", label,
                            qt(parameter.help), [this, index](const std::string& name) {
                                tryEditStep([&](Step& step) { step.arguments.at(index) = name; });
                            });
        addRow(*m_form, label, picker);
        return {picker, [picker](const Argument& argument, const Analysis::StepFacts*) {
                    picker->showName(std::get<std::string>(argument));
                }};
    }
    auto* const field =
        new ParameterField(*m_messages, parameter, std::bind_front(&StepCard::setArgument, this, index));
    addRow(*m_form, label, field);
    return {field, [field](const Argument& argument, const Analysis::StepFacts* facts) {
                if (facts != nullptr && facts->inputRange) field->setInputRange(*facts->inputRange);
                field->showArgument(argument);
            }};
}

StepCard::Field StepCard::addExpressionField(std::size_t index) {
    const Parameter& parameter = m_filter->parameters[index];
    const Document& document = *m_document;
    auto* const field = new ExpressionField(
        qt(parameter.label), qt(parameter.help),
        [this, index](const std::string& text, bool continues) {
            editStep([&](Step& step) { step.arguments.at(index) = text; }, continues);
        },
        [this, &document] { return ImageNames(*document.current(), m_position, document.items()).all(); });
    QLabel* const fault = faultLabel(tr("Fault of the expression"));
    m_form->addRow(field);
    m_form->addRow(fault);
    m_form->setRowVisible(fault, false);
    connect(field, &ExpressionField::faultChanged, this, [this, fault](const QString& message) {
        fault->setText(withWindowAdvice(message));
        m_form->setRowVisible(fault, !message.isEmpty());
        if (!message.isEmpty()) QTimer::singleShot(0, this, &StepCard::scrollIntoSight);
    });
    return {field, [field](const Argument& argument, const Analysis::StepFacts*) {
                field->showExpression(qt(std::get<std::string>(argument)));
            }};
}

void StepCard::addInputAndName() {
    m_input = new ImagePicker(*m_document, m_position, tr("The previous result"), tr("Input of the step"),
                              tr("The image that this step works on"), [this](const std::string& name) {
                                  tryEditStep([&](Step& step) { step.inputName = name; });
                              });
    m_name =
        new ValueField(*m_messages, tr("Name of the result"),
                       tr("Later steps can read the result by this name"), [this](const std::string& text) {
                           if (isHidden()) return;
                           m_stacks->editWithBindings([&](Stack& stack, Bindings& bindings) {
                               renameResult(stack, bindings, m_position, std::string(trimmed(text)));
                           });
                       });
    m_name->setAlignment(Qt::AlignLeft);
    addRow(*m_form, tr("Input"), m_input);
    addRow(*m_form, tr("Name"), m_name);
}

QToolButton* StepCard::makeMenuButton() {
    QToolButton* const button =
        iconButton("three-dots", tr("More for the step"),
                   tr("Choose the step's input, name its result, or open that as an item"));
    auto* const menu = new QMenu(button);
    m_showsInputAndName = menu->addAction(tr("Input and &Name"), this, [this] {
        showInputAndName(m_document->current()->work.stack.at(m_position).step);
        QTimer::singleShot(0, this, &StepCard::scrollIntoSight);
    });
    m_showsInputAndName->setCheckable(true);
    m_openResult =
        menu->addAction(tr("Open This Result as an &Item"), this, [this] { m_loader->openResult(m_stepId); });
    // The menu is not the button's own, which would add an arrow to the icon.
    connect(button, &QToolButton::clicked, menu,
            [button, menu] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return button;
}

void StepCard::editStep(const std::function<void(Step&)>& change, bool continues) {
    // A field that loses the focus as its card goes still hands in its text.
    if (isHidden()) return;
    const Document& document = *m_document;
    m_stacks->editWithBindings(
        [&](Stack& stack, Bindings& bindings) {
            Step& step = stack.at(m_position).step;
            change(step);
            if (!step.namesRead().empty())
                ImageNames(*document.current(), m_position, document.items()).adopt(stack, bindings);
        },
        continues);
}

void StepCard::tryEditStep(const std::function<void(Step&)>& change) {
    m_messages->dismiss(std::exchange(m_refusal, {}));
    if (const std::exception_ptr failure = failureOf([&] { editStep(change, false); })) {
        m_refusal = textOf(failure);
        m_messages->post({Severity::Error, m_refusal});
    }
}

void StepCard::setArgument(std::size_t index, const Argument& argument, bool continues) {
    if (isHidden()) return;
    m_stacks->edit(
        [&](Stack& stack) {
            Step& step = stack.at(m_position).step;
            step.arguments.at(index) = argument;
            if (m_levels != nullptr) m_levels->reconcile(step);
        },
        continues);
}

void StepCard::showEntry(const Item& item, const Analysis::StepFacts* facts) {
    const Stack& stack = item.work.stack;
    const StackEntry& entry = stack.at(m_position);
    m_enabled->setChecked(entry.enabled);
    m_up->setEnabled(m_position > 0);
    m_down->setEnabled(m_position + 1 < stack.size());
    m_openResult->setEnabled(item.inputFault.empty() && item.graph.indexOf(m_stepId));
    m_cost->setText(facts != nullptr ? costText(*facts) : "");
    const Arguments& arguments = entry.step.arguments;
    for (std::size_t index = 0; index < m_fields.size(); ++index) {
        m_fields[index].show(arguments[index], facts);
        const auto& matters = m_filter->parameters[index].matters;
        m_form->setRowVisible(m_fields[index].widget, !matters || matters(entry.step));
    }
    if (m_levels != nullptr) m_levels->showStep(entry.step, facts);
    showInputAndName(entry.step);
    showStepFault(item);
    showKernelFault(entry);
}

void StepCard::introduce() {
    scrollIntoSight();
    if (auto* const expression = findChild<ExpressionField*>()) {
        expression->setFocus();
        expression->selectAll();
    }
}

void StepCard::scrollIntoSight() {
    for (QWidget* outer = parentWidget(); outer != nullptr && isVisible(); outer = outer->parentWidget()) {
        // A change of size reaches each layout through the one inside it.
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        if (auto* const area = qobject_cast<QScrollArea*>(outer)) {
            area->ensureWidgetVisible(this, 0, 8);
            return;
        }
    }
}

void StepCard::showInputAndName(const Step& step) {
    const bool isAsked = m_showsInputAndName->isChecked();
    const bool showsInput = isAsked || !step.inputName.empty();
    if (showsInput) m_input->showName(step.inputName);
    m_name->showValue(qt(step.resultName));
    m_form->setRowVisible(m_input, showsInput);
    m_form->setRowVisible(m_name, isAsked || !step.resultName.empty());
}

void StepCard::showStepFault(const Item& item) {
    const std::optional<ItemGraph::Fault>& fault = item.graph.fault;
    QString text;
    if (fault && fault->stepId == m_stepId)
        text = capitalised(withWindowAdvice(textOf(fault->failure)));
    else if (fault && item.work.stack.at(m_position).runs() && !item.graph.indexOf(m_stepId))
        text = tr("This step waits for an earlier one.");
    m_stepFault->setText(text);
    m_stepFault->setVisible(!text.isEmpty());
}

void StepCard::showKernelFault(const StackEntry& entry) {
    constexpr int mostLines = 3;
    QString fault = m_filter->kernel ? m_kernels->faultOf(m_filter->kernel->path) : QString();
    const bool isLost = m_filter->kernel && m_recovery->hasLost(m_filter->kernel->path);
    if (isLost) fault = tr("Its result was lost with the GPU.");
    // The compiler indents the code that it quotes, which is too wide for a card.
    QStringList lines = fault.split('\n').filter(QRegularExpression(R"(^\S)")).mid(0, mostLines);
    if (!fault.isEmpty() && !entry.awaitsCompiler && !isLost)
        lines << tr("The last version that compiled is still in use.");
    m_kernelFault->setText(lines.join('\n'));
    m_kernelFault->setToolTip(plainTip(fault));
    m_kernelFault->setVisible(!fault.isEmpty());
}

}  // namespace texelscope
