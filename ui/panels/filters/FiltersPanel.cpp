#include "ui/panels/filters/FiltersPanel.h"

#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include "ui/style/Styling.h"

#include <QPushButton>

namespace texelscope {
FiltersPanel::FiltersPanel(Workbench& bench, const FilterActions& actions, QAction& exportAction)
    : m_bench(&bench), m_origin(described(paragraph(), tr("Origin of the item"), {})),
      m_cardColumn(new QVBoxLayout) {
    auto* const add = described(new QPushButton(icon("plus-lg"), tr("Add filter")), tr("Add filter"),
                                tr("Add a step after the others"));
    add->setMenu(actions.steps);

    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(10, 10, 10, 10);
    column->setSpacing(8);
    column->addWidget(row({{add, 1},
                           {toolButton(*actions.wipe, "layout-split"), 0},
                           {toolButton(*actions.copyCommand, "terminal"), 0},
                           {toolButton(exportAction, "box-arrow-up"), 0}}));
    column->addWidget(m_origin);
    column->addLayout(m_cardColumn);
    column->addWidget(
        paragraph(tr("Filters change what you see and export, never the file. Hold O to see the original.")));
    column->addStretch(1);

    connect(&bench.document, &Document::changed, this, &FiltersPanel::showStack);
    connect(&bench.analysis, &Analysis::changed, this, &FiltersPanel::showStack);
    connect(&bench.kernels, &KernelFiles::changed, this, &FiltersPanel::showStack);
    showStack();
}

void FiltersPanel::showStack() {
    const Item* const item = m_bench->document.current();
    setEnabled(item != nullptr);
    const Stack stack = item != nullptr ? item->view.stack : Stack();
    const int id = item != nullptr ? item->id : 0;
    if (std::exchange(m_itemId, id) != id ||
        !std::ranges::equal(m_cards, stack, [](const StepCard* card, const StackEntry& entry) {
            return card->isFor(entry);
        })) {
        m_cards.clear();
        clearLayout(*m_cardColumn);
        for (const StackEntry& entry : stack)
            m_cardColumn->addWidget(m_cards.emplace_back(new StepCard(*m_bench, m_cards.size(), entry)));
    }
    m_origin->setVisible(item != nullptr && item->origin);
    if (item == nullptr) return;
    m_origin->setText(item->inputFault.empty()
                          ? tr("This item follows a step of another item. Its own steps come after that one.")
                          : tr("This item is out of date. %1").arg(qt(item->inputFault)));
    // While a step is edited, the costs are those of the edit before.
    const auto& summary = m_bench->analysis.summary();
    const auto factsOf = [&](int stepId) -> const Analysis::StepFacts* {
        if (!summary || !item->graph.indexOf(stepId)) return nullptr;
        const auto found = std::ranges::find(summary->steps, stepId, &Analysis::StepFacts::stepId);
        return found != summary->steps.end() ? &*found : nullptr;
    };
    for (std::size_t index = 0; index < stack.size(); ++index)
        m_cards[index]->showEntry(*item, factsOf(stack[index].id));
}

}  // namespace texelscope
