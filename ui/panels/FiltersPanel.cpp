#include "ui/panels/FiltersPanel.h"

#include "ui/controls/Controls.h"
#include "ui/style/Theme.h"

#include <QPushButton>

namespace texelscope {

FiltersPanel::FiltersPanel(Workbench& bench, QMenu& addMenu, QAction& exportAction)
    : m_bench(&bench),
      m_hint(paragraph(
          tr("Filters change what you see and export, never the file. Hold O to see the original."))),
      m_cardColumn(new QVBoxLayout) {
    auto* const add = described(new QPushButton(icon("plus-lg"), tr("Add filter")), tr("Add filter"),
                                tr("Add a step after the others"));
    add->setMenu(&addMenu);
    auto* const save = described(new QPushButton(exportAction.icon(), tr("Export…")), tr("Export"),
                                 tr("Save the data after its filters (Ctrl+E)"));
    connect(save, &QPushButton::clicked, &exportAction, &QAction::trigger);

    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(10, 10, 10, 10);
    column->setSpacing(8);
    column->addLayout(m_cardColumn);
    column->addWidget(row({{add, 1}, {save, 1}}));
    column->addWidget(m_hint);
    column->addStretch();

    connect(&bench.document, &Document::changed, this, &FiltersPanel::showStack);
    connect(&bench.analysis, &Analysis::changed, this, &FiltersPanel::showStack);
    showStack();
}

void FiltersPanel::showStack() {
    const Item* const item = m_bench->document.current();
    setEnabled(item != nullptr);
    const std::vector<StackEntry> stack = item != nullptr ? item->view.stack : std::vector<StackEntry>();
    if (!std::ranges::equal(m_cards, stack, [](const StepCard* card, const StackEntry& entry) {
            return &card->filter() == entry.step.filter;
        })) {
        m_cards.clear();
        clearLayout(*m_cardColumn);
        for (const StackEntry& entry : stack)
            m_cardColumn->addWidget(
                m_cards.emplace_back(new StepCard(*m_bench, m_cards.size(), *entry.step.filter)));
    }

    const auto& summary = m_bench->analysis.summary();
    std::size_t timed = 0;
    for (std::size_t index = 0; index < stack.size(); ++index) {
        m_cards[index]->showEntry(stack[index]);
        const bool hasTime = stack[index].enabled && summary && timed < summary->stepMilliseconds.size();
        m_cards[index]->showTime(hasTime ? std::optional(summary->stepMilliseconds[timed++]) : std::nullopt);
    }
}

}  // namespace texelscope
