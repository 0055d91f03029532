#include "ui/panels/InfoPanel.h"

#include "core/data/Text.h"
#include "core/data/TypedText.h"
#include "core/engine/Description.h"
#include "ui/controls/Controls.h"
#include "ui/controls/FactTable.h"
#include "ui/controls/ValueField.h"
#include "ui/style/Wording.h"

namespace texelscope {
namespace {

FactTable::Rows statisticsRows(const Item& item, const Analysis::Summary& summary) {
    FactTable::Rows rows;
    for (std::size_t index = 0; const ChannelStatistics& found : summary.statistics) {
        QString heading = InfoPanel::tr("Statistics");
        if (item.dataset->layout.image.channels > 1)
            heading = InfoPanel::tr("Statistics of channel %1")
                          .arg(qt(item.dataset->channelNames.at(summary.channels[index++])));
        if (item.view.comparing.showsError())
            heading += InfoPanel::tr(", error");
        else if (!summary.stepMilliseconds.empty())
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

InfoPanel::InfoPanel(Workbench& bench)
    : m_bench(&bench),
      m_axes(new ValueField(bench.messages, tr("Axes"),
                            tr("The file does not name its axes. One letter for each, slowest first: b for "
                               "layers, t for frames, z, y, x, and c for channels."),
                            [&bench](const std::string& text) {
                                OpenOptions options = bench.document.current()->opening.options;
                                options.axes = lowercased(trimmed(text));
                                bench.loader.reload(options);
                            })),
      m_axesRow(row({{quietLabel(tr("Read the axes as")), 0}, {m_axes, 1}})),
      m_tiles(new ValueField(bench.messages, tr("Tiles"),
                             tr("For a strip or an atlas of a volume's slices: its columns and rows, such as "
                                "32x1. 1x1 is the picture itself."),
                             [&bench](const std::string& text) {
                                 OpenOptions options = bench.document.current()->opening.options;
                                 options.tiles = parseTiles(text);
                                 if (options.tiles->product() == 1) options.tiles.reset();
                                 bench.loader.reload(options);
                             })),
      m_tilesRow(row({{quietLabel(tr("Stack its tiles as slices")), 0}, {m_tiles, 1}})),
      m_table(new FactTable(tr("Facts"), {2, 3})) {
    for (QWidget* line : {m_axesRow, m_tilesRow}) line->setContentsMargins(3, 4, 6, 0);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(7, 6, 2, 0);
    column->addWidget(m_axesRow);
    column->addWidget(m_tilesRow);
    column->addWidget(m_table);
    // A new item always brings a new analysis.
    connect(&bench.analysis, &Analysis::changed, this, &InfoPanel::showItem);
    showItem();
}

void InfoPanel::showItem() {
    const Item* const item = m_bench->document.current();
    m_axesRow->setVisible(item != nullptr && !item->dataset->assumedAxes.empty());
    m_tilesRow->setVisible(item != nullptr && (item->opening.options.tiles ||
                                               (!item->isVolume() && item->dataset->layout.faces == 1)));
    FactTable::Rows rows;
    if (item != nullptr) {
        const Index3 tiles = item->opening.options.tiles.value_or(Index3{1, 1, 1});
        m_tiles->showValue(QString("%1x%2").arg(tiles.x).arg(tiles.y));
        const Dataset& dataset = *item->dataset;
        m_axes->showValue(qt(dataset.assumedAxes));
        for (const auto& [label, text] : factsAbout(dataset, item->format))
            rows << QStringList{qt(label), qt(text)};
        for (const std::string& warning : dataset.warnings) rows << QStringList{tr("Warning"), qt(warning)};
        if (const auto& summary = m_bench->analysis.summary()) rows << statisticsRows(*item, *summary);
        if (!dataset.metadata.empty()) rows << QStringList{tr("Metadata")};
        for (const MetadataEntry& entry : dataset.metadata)
            rows << QStringList{qt(entry.key), qt(entry.value)};
    }
    m_table->setRows(rows);
}

}  // namespace texelscope
