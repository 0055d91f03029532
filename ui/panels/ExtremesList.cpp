#include "ui/panels/ExtremesList.h"
#include "ui/controls/Controls.h"
#include "ui/controls/FactTable.h"

namespace texelscope {
namespace {

enum Against : std::uint8_t { Nothing, Neighbours, Reference };

}  // namespace

ExtremesList::ExtremesList(Document& document, ExtremeFinder& extremes)
    : m_document(&document), m_extremes(&extremes),
      m_against(choiceBox(
          tr("Extreme texels"),
          tr("List the texels that stand out most, such as fireflies (Ctrl+J steps through them)"))),
      m_remark(described(paragraph(), tr("Remark on the extreme texels"), {})),
      m_table(new FactTable(tr("List of extreme texels"), {5, 4, 4})) {
    Form* const fields = new Form;
    fields->setContentsMargins(3, 0, 3, 0);
    // The field lines up with those of the comparison above it.
    fields->setColumnMinimumWidth(0, fontMetrics().horizontalAdvance(tr("Reference")));
    addRow(*fields, tr("Extremes"), m_against);
    fields->addRow(m_remark);
    m_table->setFixedHeight(150);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(fields);
    column->addWidget(m_table);

    connect(m_against, &QComboBox::activated, this, [&](int against) {
        if (against == Nothing)
            extremes.stop();
        else
            extremes.start(against == Reference);
    });
    connect(m_table, &QTreeWidget::currentItemChanged, this, [&](QTreeWidgetItem* row) {
        if (row != nullptr) extremes.reveal(m_table->listedRowOf(m_table->indexOfTopLevelItem(row)));
    });
    connect(&document, &Document::changed, this, &ExtremesList::showChoice);
    connect(&extremes, &ExtremeFinder::changed, this, &ExtremesList::showTexels);
    showTexels();
}

void ExtremesList::showChoice() {
    const Item* const item = m_document->current();
    Choices choices{{Nothing, tr("Not listed")}, {Neighbours, tr("Against their neighbours")}};
    if (item != nullptr && item->view.comparing.reference)
        choices.emplace_back(Reference, tr("Against the reference"));
    setChoices(*m_against, choices);
    const Against against = m_extremes->usesReference() ? Reference : Neighbours;
    m_against->setCurrentIndex(m_extremes->isActive() ? against : Nothing);
    m_against->setEnabled(item != nullptr);
}

void ExtremesList::showTexels() {
    showChoice();
    const auto& texels = m_extremes->texels();
    m_remark->setText(tr("No texel stands out."));
    m_remark->setVisible(texels && texels->empty());
    m_table->setEnabled(texels.has_value());
    // While the next frame's list is found, the last stays in its place.
    if (!texels && m_extremes->isActive()) return;
    m_table->setVisible(texels && !texels->empty());
    if (!texels) return;
    const Item& item = *m_document->current();
    FactTable::Rows rows;
    for (const auto& [place, value, expected] : *texels) {
        QString position = QString("%1, %2").arg(place.texel.x).arg(place.texel.y);
        if (item.isVolume()) position += QString(", %1").arg(place.texel.z);
        if (item.comparedChannels().size() > 1)
            position += "  " + qt(item.dataset->channelNames.at(place.channel)).section('.', -1);
        rows << QStringList{position, qt(toRoundedText(value, 5)), qt(toRoundedText(expected, 5))};
    }
    const QSignalBlocker blocker(m_table);
    m_table->setColumns(
        {tr("Texel"), tr("Value"), m_extremes->usesReference() ? tr("Reference") : tr("Around")});
    m_table->setRows(rows);
    m_table->setCurrentItem(
        m_extremes->row() >= 0 ? m_table->topLevelItem(m_table->shownRowOf(m_extremes->row())) : nullptr);
}

}  // namespace texelscope
