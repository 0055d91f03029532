#include "ui/panels/InfoPanel.h"

#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/engine/analysis/Description.h"
#include "core/view/Wording.h"
#include "ui/controls/Controls.h"
#include "ui/controls/FactTable.h"
#include "ui/controls/ValueField.h"
#include "ui/panels/MetadataTree.h"

#include <fmt/ranges.h>

#include <QTabWidget>

namespace texelscope {
namespace {

/// Any word after the last number is the unit.
void applySpacing(OpenOptions& options, const std::string& text) {
    const std::size_t end = text.find_last_of("0123456789") + 1;
    options.spacing = parseSpacing(text.substr(0, end));
    if (const std::string_view unit = trimmed(std::string_view(text).substr(end)); !unit.empty())
        options.unit = unitSymbol(unit);
}

FactTable::Rows statisticsRows(const Item& item, const Analysis::Summary& summary) {
    FactTable::Rows rows;
    for (std::size_t index = 0; const ChannelStatistics& found : summary.statistics) {
        QString heading = InfoPanel::tr("Statistics");
        if (item.dataset->layout.image.channels > 1)
            heading = InfoPanel::tr("Statistics of channel %1")
                          .arg(qt(item.dataset->channelNames.at(summary.channels[index++])));
        if (item.view.comparing.showsError())
            heading += InfoPanel::tr(", error");
        else if (item.shown != item.input)
            heading += InfoPanel::tr(", filtered");
        rows << FactTable::Rows{{heading},
                                {InfoPanel::tr("Minimum"), qt(toText(found.minimum))},
                                {InfoPanel::tr("Maximum"), qt(toText(found.maximum))},
                                {InfoPanel::tr("Mean"), qt(toRoundedText(found.mean, 9))},
                                {InfoPanel::tr("Deviation"), qt(toRoundedText(found.deviation, 9))}};
        if (found.nan > 0) rows << QStringList{"NaN", QString::number(found.nan)};
        if (found.infinite > 0)
            rows << QStringList{InfoPanel::tr("Infinite"), QString::number(found.infinite)};
    }
    return rows;
}

}  // namespace

InfoPanel::InfoPanel(Document& document, Loader& loader, Analysis& analysis, Messages& messages)
    : m_document(&document), m_loader(&loader), m_analysis(&analysis), m_messages(&messages),
      m_corrections(new Form), m_table(new FactTable(tr("Facts"), {2, 3})), m_metadata(new MetadataTree) {
    auto* const pages = described(new QTabWidget, tr("Facts or metadata"), {});
    pages->setDocumentMode(true);
    pages->setTabPosition(QTabWidget::South);
    pages->addTab(makeFactsPage(), tr("Facts"));
    pages->addTab(makeMetadataPage(), tr("Metadata"));
    pages->setTabToolTip(0, tr("Layout, geometry and statistics"));
    pages->setTabToolTip(1, tr("All else that the file says"));
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(pages);

    // A new item always brings a new analysis.
    connect(&analysis, &Analysis::changed, this, &InfoPanel::showItem);
    showItem();
}

ValueField* InfoPanel::addCorrection(const QString& name, const QString& tip,
                                     const std::function<void(OpenOptions&, const std::string&)>& apply) {
    auto* const field = new ValueField(*m_messages, name, tip, [this, apply](const std::string& text) {
        OpenOptions options = m_document->current()->opening.options;
        apply(options, text);
        m_loader->reload(options);
    });
    addRow(*m_corrections, name, field);
    return field;
}

QWidget* InfoPanel::makeFactsPage() {
    m_spacing = addCorrection(
        tr("Spacing"), tr("Corrects the distance between texels along x, y and z, such as 0.5 x 0.5 x 2 mm"),
        applySpacing);
    m_axes = addCorrection(
        tr("Axes"),
        tr("Corrects what the file's axes mean. One letter for each, slowest first: b for layers, t for "
           "frames, z, y, x, and c for channels."),
        [](OpenOptions& options, const std::string& text) { options.axes = lowercased(trimmed(text)); });
    m_tiles = addCorrection(tr("Tiles"),
                            tr("Stacks a strip or an atlas into a volume: its columns and rows, such as "
                               "32x1. 1x1 is the picture itself."),
                            [](OpenOptions& options, const std::string& text) {
                                options.tiles = parseTiles(text);
                                if (options.tiles->product() == 1) options.tiles.reset();
                            });
    m_corrections->setContentsMargins(3, 2, 8, 0);
    m_corrections->setVerticalSpacing(4);
    auto* const page = new QWidget;
    auto* const column = new QVBoxLayout(page);
    column->setContentsMargins(7, 6, 2, 0);
    column->addLayout(m_corrections);
    column->addWidget(m_table, 1);
    return page;
}

QWidget* InfoPanel::makeMetadataPage() {
    auto* const search = described(new QLineEdit, tr("Search the metadata"),
                                   tr("Shows the entries whose name or value has all these words"));
    search->setPlaceholderText(tr("Search"));
    connect(search, &QLineEdit::textChanged, m_metadata, &MetadataTree::search);
    auto* const page = new QWidget;
    auto* const column = new QVBoxLayout(page);
    column->setContentsMargins(10, 8, 10, 0);
    column->addWidget(search);
    column->addWidget(m_metadata, 1);
    return page;
}

void InfoPanel::showCorrections(const Item* item) {
    if (item != nullptr && !item->hasFile()) item = nullptr;
    const bool isPicture =
        item != nullptr && item->original->layout.image.size.z == 1 && item->original->layout.faces == 1;
    m_corrections->setRowVisible(m_spacing, item != nullptr && item->original->layout.faces == 1);
    m_corrections->setRowVisible(m_axes, item != nullptr && !item->original->axes.empty());
    m_corrections->setRowVisible(m_tiles, isPicture || (item != nullptr && item->opening.options.tiles));
    if (item == nullptr) return;
    const Geometry& geometry = item->original->geometry;
    const std::array spacing{geometry.spacing.x, geometry.spacing.y, geometry.spacing.z};
    const Index3 tiles = item->opening.options.tiles.value_or(Index3{1, 1, 1});
    // Axes with coordinates each have a unit of their own, which the table gives.
    const bool oneUnit = geometry.oriented || !item->original->coordinates.front();
    m_spacing->showValue(
        qt(fmt::format("{:.6g} {}", fmt::join(std::span(spacing).first(isPicture ? 2 : 3), " × "),
                       oneUnit ? geometry.unit : ""))
            .trimmed());
    m_axes->showValue(qt(item->original->axes));
    m_tiles->showValue(QString("%1x%2").arg(tiles.x).arg(tiles.y));
}

void InfoPanel::showItem() {
    const Item* const item = m_document->current();
    showCorrections(item);
    if (const std::uint64_t version = item != nullptr ? item->original->source->version() : 0;
        std::exchange(m_listedVersion, version) != version)
        m_metadata->setEntries(item != nullptr ? item->original->metadata : std::vector<MetadataEntry>());
    FactTable::Rows rows;
    if (item != nullptr) {
        for (const auto& [label, text] : factsAbout(*item->dataset, item->format))
            rows << QStringList{qt(label), qt(text)};
        for (const Warning& warning : item->dataset->warnings)
            rows << QStringList{tr("Warning"), qt(warning.text)};
        const auto& summary = m_analysis->summary();
        if (summary && summary->counted < 1)
            rows << QStringList{tr("Statistics"), coverageText(summary->counted)};
        if (summary) rows << statisticsRows(*item, *summary);
    }
    m_table->setRows(rows);
}

}  // namespace texelscope
