#include "ui/panels/objects/ObjectsPanel.h"
#include "core/scene/items/ItemObjects.h"
#include "core/view/Wording.h"
#include "ui/controls/Controls.h"
#include "ui/controls/ItemChoices.h"
#include "ui/panels/MessageBar.h"
#include "ui/panels/objects/ObjectPlot.h"
#include "ui/panels/objects/ObjectRowsView.h"
#include <QBoxLayout>
#include <QLocale>

namespace texelscope {
namespace {

QString countText(std::size_t count) {
    return QLocale(QLocale::English).toString(static_cast<qulonglong>(count));
}

QString totalText(double total, const ObjectTable& table) {
    const auto [volume, length] = inFittingUnit(total, table.lengthUnit(), table.dimensions());
    const QString own = qt(table.volumeUnit());
    const QString unit = length == table.lengthUnit() ? own : qt(length) + own.back();
    const bool isPlain = volume >= 1e3 && volume < 1e12;
    return ((isPlain ? countText(std::llround(volume)) : qt(toRoundedText(volume, 4))) + ' ' + unit)
        .trimmed();
}

/// Makes a box offer a table's columns by their names, after a choice of none if that has a text.
void offerColumns(QComboBox& box, const ObjectListing* listing, const QString& none,
                  const std::string& chosen) {
    Choices choices;
    if (!none.isEmpty()) choices.emplace_back(-1, none);
    int current = -1;
    for (int index = 0; listing != nullptr && index < std::ssize(listing->table->columns()); ++index) {
        const ObjectTable::Column& column = listing->table->columns()[index];
        choices.emplace_back(index, qt(column.name));
        if (column.name == chosen || column.heading() == chosen) current = index;
    }
    setChoices(box, choices);
    box.setCurrentIndex(box.findData(current));
    box.setEnabled(listing != nullptr);
}

std::string chosenColumn(const QComboBox& box) {
    return box.currentData().toInt() < 0 ? "" : box.currentText().toStdString();
}

}  // namespace

ObjectsPanel::ObjectsPanel(Document& document, StackEditor& stacks, ObjectFinder& objects, Messages& messages,
                           QAction& copyCommand, QAction& exportTable)
    : m_document(&document), m_stacks(&stacks), m_objects(&objects),
      m_totals(described(plainLabel(), tr("Totals of the objects"),
                         tr("How many objects there are, their total size, and its share"))),
      m_selected(described(quietLabel(), tr("Selected objects"), {})),
      m_fault(described(paragraph(), tr("Fault of the table"), {})),
      m_whole(choiceBox(tr("Share of"), tr("The whole image, or a mask whose covered part is given"))),
      m_values(choiceBox(tr("Values from"), tr("The image whose values are measured in each object"))),
      m_colour(choiceBox(tr("Colour by"), tr("The column that gives each object its colour"))),
      m_across(choiceBox(tr("Plot across"), tr("The column along the plot"))),
      m_up(choiceBox(tr("Plot upwards"),
                     tr("The column up the plot. With the number of objects, it is a histogram"))) {
    m_fault->setObjectName("fault");
    m_totals->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_selected->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_selected->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_whole->setFixedWidth(7 * fontMetrics().height());
    auto* const grid = new QGridLayout(this);
    grid->setContentsMargins(10, 4, 10, 8);
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(4);
    grid->addWidget(row({{m_totals, 0},
                         {m_whole, 0},
                         {m_selected, 1},
                         {toolButton(copyCommand, "terminal"), 0},
                         {toolButton(exportTable, "box-arrow-up"), 0}}),
                    0, 0, 1, 2);
    grid->addWidget(m_fault, 1, 0, 1, 2);
    grid->addWidget(new ObjectRowsView(objects, messages), 2, 0);
    grid->addWidget(new ObjectPlot(objects), 2, 1);
    grid->addWidget(
        row({{quietLabel(tr("Values")), 0}, {m_values, 1}, {quietLabel(tr("Colour")), 0}, {m_colour, 1}}), 3,
        0);
    grid->addWidget(row({{m_up, 1}, {quietLabel(tr("by")), 0}, {m_across, 1}}), 3, 1);
    grid->setColumnStretch(0, 2);
    grid->setColumnStretch(1, 1);
    grid->setRowStretch(2, 1);

    const auto onChoice = [this](QComboBox* box, const std::function<void(ObjectsView&)>& change) {
        connect(box, &QComboBox::activated, this, [this, box, change] {
            if (box != m_colour && box->currentIndex() > 0)
                Q_EMIT m_stacks->aboutToRead(box->currentData().toInt());
            m_document->edit([&](ViewState& view) { change(view.objects); });
        });
    };
    onChoice(m_whole, [this](ObjectsView& view) { view.wholeId = m_whole->currentData().toInt(); });
    onChoice(m_values, [this](ObjectsView& view) { view.valuesId = m_values->currentData().toInt(); });
    onChoice(m_colour, [this](ObjectsView& view) { view.colourColumn = chosenColumn(*m_colour); });
    for (QComboBox* const box : {m_across, m_up})
        connect(box, &QComboBox::activated, this, [this] {
            m_objects->choose([this](ListingChoice& choice) {
                std::tie(choice.across, choice.up) = std::pair(chosenColumn(*m_across), chosenColumn(*m_up));
            });
        });

    connect(&document, &Document::changed, this, &ObjectsPanel::showItems);
    connect(&objects, &ObjectFinder::changed, this, &ObjectsPanel::showColumns);
    connect(&objects, &ObjectFinder::changed, this, &ObjectsPanel::showTotals);
    connect(&objects, &ObjectFinder::selectionChanged, this, &ObjectsPanel::showTotals);
    showTotals();
}

void ObjectsPanel::showTotals() {
    const ObjectFinder& finder = *m_objects;
    m_fault->setText(withWindowAdvice(finder.fault()));
    m_fault->setVisible(!finder.fault().isEmpty());
    m_selected->setText(finder.selectedCount() > 0 ? tr("%1 selected").arg(countText(finder.selectedCount()))
                                                   : "");
    const ObjectListing* const listing = finder.listing().get();
    m_whole->setVisible(listing != nullptr);
    if (listing == nullptr) {
        m_totals->setText(finder.fault().isEmpty() ? tr("Measuring…") : "");
        return;
    }
    const ObjectTable& table = *listing->table;
    QString count = table.rows() == 1 ? tr("1 object") : tr("%1 objects").arg(countText(table.rows()));
    if (listing->images.labels.described().kind == ValueKind::Mask) count = tr("The mask");
    const double share = listing->shareOfMask.value_or(listing->totalVolume / table.imageVolume());
    m_totals->setText(
        tr("%1 · %2 · %3% of")
            .arg(count, totalText(listing->totalVolume, table), qt(toRoundedText(100 * share, 4))));
}

void ObjectsPanel::showItems() {
    const Document& document = *m_document;
    const Item* const item = document.current();
    if (item == nullptr || listedItemOf(*item) == nullptr) return;
    const auto offer = [&](QComboBox& box, int chosen, const QString& first, const auto& suits) {
        std::vector<int> ids{0};
        for (const Item& other : document.items())
            if (other.id != item->id && suits(other)) ids.push_back(other.id);
        setItemChoices(box, ids, [&document, first](int id) {
            return document.find(id) != nullptr ? qt(document.find(id)->original->name) : first;
        });
        const auto found = std::ranges::find(ids, chosen);
        box.setCurrentIndex(found == ids.end() ? 0 : static_cast<int>(found - ids.begin()));
    };
    offer(*m_values, item->view.objects.valuesId, valuesUnder(*item) ? tr("The original") : tr("None"),
          [](const Item&) { return true; });
    offer(*m_whole, item->view.objects.wholeId, tr("the image"),
          [](const Item& other) { return other.dataset->layout.image.channels == 1 || hasObjects(other); });
}

void ObjectsPanel::showColumns() {
    const ObjectListing* const listing = m_objects->listing().get();
    const ListingChoice& choice = m_objects->choice();
    offerColumns(*m_colour, listing, tr("Label"), choice.colourColumn);
    offerColumns(*m_up, listing, tr("Number"), choice.up);
    offerColumns(*m_across, listing, {}, listing != nullptr ? listing->across.heading : "");
}

}  // namespace texelscope
