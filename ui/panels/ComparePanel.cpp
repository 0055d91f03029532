#include "ui/panels/ComparePanel.h"

#include "ui/controls/Form.h"
#include <QPushButton>
#include <QSlider>

#include "core/engine/analysis/Description.h"
#include "core/scene/items/Pairing.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include "ui/controls/FactTable.h"
#include "ui/controls/ItemChoices.h"
#include "ui/controls/Plot.h"
#include "ui/panels/ExtremesList.h"

namespace texelscope {
namespace {

constexpr double wipeSteps = 1000;

QString hintOn(CompareMode mode) {
    if (mode == CompareMode::RelativeError)
        return ComparePanel::tr("The difference over the larger of the two magnitudes.");
    if (mode == CompareMode::FlipError)
        return ComparePanel::tr("How visible the difference is, from 0 to 1, by NVIDIA's FLIP.");
    if (mode == CompareMode::SignedError) return ComparePanel::tr("This item minus the reference.");
    return ComparePanel::tr("Hold X to see the reference.");
}

QString remarkOn(const Document& document) {
    const Item* const item = document.current();
    if (item == nullptr || (document.rowCount() < 2 && item->work.stack.empty()))
        return ComparePanel::tr("Open two items to compare them.");
    const Comparing& comparing = item->view.comparing;
    const Item* const reference = document.find(comparing.referenceId);
    if (reference == nullptr) return ComparePanel::tr("Pick the item to compare this one with.");
    if (!comparing.reference) return qt(obstacleToComparing(*item, *reference));
    if (!comparing.isByIndex) return hintOn(comparing.mode);
    return ComparePanel::tr("The two differ in spacing, origin or direction, so they are compared by index, "
                            "not by position.") +
           ' ' + hintOn(comparing.mode);
}

}  // namespace

QStringList compareModeNames() {
    return {ComparePanel::tr("Toggle"),         ComparePanel::tr("Wipe"),
            ComparePanel::tr("Side by side"),   ComparePanel::tr("Signed error"),
            ComparePanel::tr("Absolute error"), ComparePanel::tr("Relative error"),
            ComparePanel::tr("FLIP error")};
}

ComparePanel::ComparePanel(Document& document, Comparer& comparer, ExtremeFinder& extremes,
                           QAction& exportErrorAction, QAction& regridAction)
    : m_document(&document), m_comparer(&comparer), m_form(new Form),
      m_reference(choiceBox(tr("Reference"), tr("The open item to compare this one with"))),
      m_mode(choiceBox(tr("Comparison"), tr("How the two are shown (D)"))),
      m_wipe(described(new QSlider(Qt::Horizontal), tr("Wipe"),
                       tr("Where the reference begins. Its line can also be dragged"))),
      m_remark(described(paragraph(), tr("Remark on the comparison"), {})),
      m_measures(new FactTable(tr("Differences"), {2, 3})), m_plotTitle(quietLabel()),
      m_plot(new Plot(tr("Error over the frames"), tr("The error of each frame. Click to go to one"))),
      m_jump(described(new QPushButton(tr("Go to the largest error")), tr("Go to the largest error"),
                       tr("Show that texel, in whichever image it is (J)"))),
      m_exportError(textButton(exportErrorAction, tr("Export the error map…"))) {
    m_mode->addItems(compareModeNames());
    m_wipe->setMaximum(qRound(wipeSteps));
    m_measures->growWithRows();
    addRow(*m_form, tr("Reference"), m_reference);
    addRow(*m_form, tr("Show"), m_mode);
    addRow(*m_form, tr("Wipe"), m_wipe);
    m_form->addRow(m_remark);
    QWidget* const regrid = textButton(regridAction, tr("Regrid onto the reference"));
    m_form->addRow(regrid);
    const auto offerRegrid = [=, this](bool applies) { m_form->setRowVisible(regrid, applies); };
    offerRegrid(regridAction.isEnabled());
    connect(&regridAction, &QAction::enabledChanged, this, offerRegrid);
    m_form->setContentsMargins(3, 0, 3, 0);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(7, 8, 7, 6);
    column->addLayout(m_form);
    column->addWidget(new ExtremesList(document, extremes));
    column->addWidget(m_measures);
    auto* const inset = new QVBoxLayout;
    inset->setContentsMargins(3, 0, 3, 0);
    inset->addWidget(m_plotTitle);
    inset->addWidget(m_plot);
    inset->addWidget(m_jump);
    inset->addWidget(m_exportError);
    column->addLayout(inset);
    column->addStretch(1);

    connect(m_reference, &QComboBox::activated, this, [&] {
        document.edit(
            [id = m_reference->currentData().toInt()](ViewState& view) { view.comparing.referenceId = id; });
    });
    connect(m_mode, &QComboBox::activated, this,
            [&](int mode) { comparer.setMode(static_cast<CompareMode>(mode)); });
    connect(m_wipe, &QSlider::valueChanged, this, [&](int steps) {
        document.edit([&](ViewState& view) { view.comparing.wipe = steps / wipeSteps; });
    });
    connect(m_plot, &Plot::picked, this, [&](double frame) {
        document.edit([&](ViewState& view) { view.subresource.frame = std::llround(frame); });
    });
    connect(m_jump, &QPushButton::clicked, &comparer, &Comparer::goToLargestError);
    connect(&document, &Document::changed, this, &ComparePanel::showItem);
    connect(&comparer, &Comparer::changed, this, &ComparePanel::showResult);
    showItem();
    showResult();
}

void ComparePanel::listReferences() {
    const Document& document = *m_document;
    std::vector<int> ids = document.ids();
    if (const Item* const item = document.current(); item != nullptr && item->work.stack.empty())
        std::erase(ids, item->id);
    ids.insert(ids.begin(), 0);
    setItemChoices(*m_reference, ids, [&document](int id) {
        const Item* const other = document.find(id);
        if (other == nullptr) return tr("None");
        return other == document.current() ? tr("Its original") : qt(other->dataset->name);
    });
}

void ComparePanel::showItem() {
    const Item* const item = m_document->current();
    const Comparing comparing = item != nullptr ? item->view.comparing : Comparing();
    listReferences();
    m_reference->setEnabled(item != nullptr && m_reference->count() > 1);
    m_reference->setCurrentIndex(m_reference->findData(comparing.referenceId));
    m_mode->setEnabled(comparing.reference.has_value());
    m_mode->setCurrentIndex(static_cast<int>(comparing.mode));
    m_form->setRowVisible(m_wipe, comparing.reference && comparing.mode == CompareMode::Wipe);
    const QSignalBlocker blocker(m_wipe);
    m_wipe->setValue(qRound(comparing.wipe * wipeSteps));
    m_exportError->setVisible(comparing.reference.has_value());
    m_remark->setText(remarkOn(*m_document));
    if (item != nullptr) m_plot->mark(static_cast<double>(item->view.subresource.frame));
}

void ComparePanel::showResult() {
    const auto& result = m_comparer->result();
    // While a slider is dragged, the last figures stay in their place, greyed, until the next arrive.
    const bool isMeasuring = m_comparer->isMeasuring();
    const Item* const item = m_document->current();
    const std::pair pair =
        item != nullptr ? std::pair(item->id, item->view.comparing.referenceId) : std::pair(0, 0);
    m_measures->setEnabled(!isMeasuring);
    if (std::exchange(m_measured, pair) == pair && isMeasuring) return;
    FactTable::Rows rows;
    if (result && result->groups.size() == 1 &&
        item->comparedChannels().size() < item->dataset->channelNames.size())
        rows << QStringList{tr("Channels"), qt(result->groups.front().name)};
    if (result)
        for (const auto& [label, text] : factsAbout(*result, *m_document->current()->dataset))
            rows << QStringList{qt(label), qt(text)};
    m_measures->setRows(rows);
    m_measures->setVisible(!rows.isEmpty());
    m_jump->setVisible(result && result->largest > 0);
    showFrames();
}

void ComparePanel::showFrames() {
    const auto& result = m_comparer->result();
    const bool hasFrames = result && result->frames.size() > 1;
    m_plotTitle->setVisible(hasFrames);
    m_plot->setVisible(hasFrames);
    if (!hasFrames) return;
    Plot::Series series{theme().accent, {0, static_cast<double>(result->frames.size() - 1)}};
    for (const ErrorMeasures& frame : result->frames)
        series.values.push_back(frame.flip.value_or(frame.dice.value_or(frame.rootMeanSquare)));
    const QString plain = result->dice ? tr("Dice") : tr("RMSE");
    m_plotTitle->setText(tr("%1 of each frame").arg(result->flip ? tr("FLIP") : plain));
    m_plot->showSteps({series}, [dataset = m_document->current()->dataset](std::int64_t frame) {
        return qt(frameNameOf(*dataset, frame));
    });
}

}  // namespace texelscope
