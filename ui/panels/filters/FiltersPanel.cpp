#include "ui/panels/filters/FiltersPanel.h"

#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include "ui/style/Styling.h"

#include <QPushButton>
#include <QTimer>

namespace texelscope {
namespace {

QString originText(const Item& item, const Document& document) {
    if (!item.origin) return qt(item.inputFault);
    const Item* const source = document.find(item.origin->itemId);
    if (source == nullptr || !item.inputFault.empty())
        return FiltersPanel::tr("This item is out of date. %1").arg(qt(item.inputFault));
    const Stack& stack = source->work.stack;
    const auto step = std::ranges::find(stack, item.origin->stepId, &StackEntry::id);
    return FiltersPanel::tr("This item follows step %1 of %2. Its own steps come after that one.")
        .arg(step - stack.begin() + 1)
        .arg(qt(source->original->name));
}

}  // namespace

FiltersPanel::FiltersPanel(Document& document, StackEditor& stacks, KernelFiles& kernels, Recovery& recovery,
                           Loader& loader, Analysis& analysis, Messages& messages,
                           const FilterActions& actions, QAction& exportAction, QWidget* outcome)
    : m_document(&document), m_stacks(&stacks), m_kernels(&kernels), m_recovery(&recovery), m_loader(&loader),
      m_analysis(&analysis), m_messages(&messages),
      m_origin(described(paragraph(), tr("Origin of the item"), {})), m_cardColumn(new QVBoxLayout) {
    auto* const add = described(new QPushButton(icon("plus-lg"), tr("Add filter")), tr("Add filter"),
                                tr("Add a step after the others"));
    add->setMenu(actions.steps);

    QWidget* const buttons = row({{add, 1},
                                  {toolButton(*actions.wipe, "layout-split"), 0},
                                  {toolButton(*actions.copyCommand, "terminal"), 0},
                                  {toolButton(exportAction, "box-arrow-up"), 0}});
    buttons->layout()->setContentsMargins(10, 10, 10, 8);

    // Only the cards scroll, so that the buttons stay in reach.
    auto* const cards = new QWidget;
    auto* const column = new QVBoxLayout(cards);
    column->setContentsMargins(10, 0, 10, 10);
    column->setSpacing(8);
    column->addWidget(m_origin);
    column->addLayout(m_cardColumn);
    column->addWidget(outcome);
    column->addWidget(
        paragraph(tr("Filters change what you see and export, never the file. Hold O to see the original.")));
    column->addStretch(1);
    auto* const whole = new QVBoxLayout(this);
    whole->setContentsMargins({});
    whole->setSpacing(0);
    whole->addWidget(buttons);
    whole->addWidget(scrolling(cards), 1);

    connect(&document, &Document::changed, this, &FiltersPanel::showStack);
    connect(&analysis, &Analysis::changed, this, &FiltersPanel::showStack);
    connect(&kernels, &KernelFiles::changed, this, &FiltersPanel::showStack);
    connect(&stacks, &StackEditor::added, this, [this] {
        if (!m_cards.empty()) QTimer::singleShot(0, m_cards.back(), &StepCard::introduce);
    });
    showStack();
}

void FiltersPanel::showStack() {
    const Item* const item = m_document->current();
    setEnabled(item != nullptr);
    const Stack stack = item != nullptr ? item->work.stack : Stack();
    const int id = item != nullptr ? item->id : 0;
    if (std::exchange(m_itemId, id) != id ||
        !std::ranges::equal(m_cards, stack, [](const StepCard* card, const StackEntry& entry) {
            return card->isFor(entry);
        })) {
        m_cards.clear();
        clearLayout(*m_cardColumn);
        for (const StackEntry& entry : stack)
            m_cardColumn->addWidget(
                m_cards.emplace_back(new StepCard(*m_document, *m_stacks, *m_kernels, *m_recovery, *m_loader,
                                                  *m_messages, m_cards.size(), entry)));
    }
    m_origin->setVisible(item != nullptr && item->origin);
    if (item == nullptr) return;
    if (item->origin) m_origin->setText(originText(*item, *m_document));
    // While a step is edited, the costs are those of the edit before.
    const auto& summary = m_analysis->summary();
    const auto factsOf = [&](int stepId) -> const Analysis::StepFacts* {
        if (!summary || !item->graph.indexOf(stepId)) return nullptr;
        const auto found = std::ranges::find(summary->steps, stepId, &Analysis::StepFacts::stepId);
        return found != summary->steps.end() ? &*found : nullptr;
    };
    for (std::size_t index = 0; index < stack.size(); ++index)
        m_cards[index]->showEntry(*item, factsOf(stack[index].id));
}

}  // namespace texelscope
