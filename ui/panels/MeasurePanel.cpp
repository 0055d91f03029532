#include "ui/panels/MeasurePanel.h"

#include "core/scene/items/Space.h"
#include "core/view/Wording.h"
#include "core/view/layout/PaneLayout.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/MeasurementText.h"
#include "ui/controls/Controls.h"
#include "ui/panels/TimeCoursePlot.h"

#include <QAction>
#include <QLabel>
#include <QToolButton>

namespace texelscope {
namespace {

QString hintFor(const std::optional<Measurement::Kind>& tool) {
    if (!tool)
        return MeasurePanel::tr(
            "Pick the ruler (U), the angle (Shift+U), the box (Q) or the ellipsoid (Shift+Q), "
            "and drag in a slice. A ruler also plots the values along it.");
    if (tool == Measurement::Kind::Ruler) return MeasurePanel::tr("Drag from one end to the other.");
    if (tool == Measurement::Kind::Angle)
        return MeasurePanel::tr("Click one end, the vertex, and the other end.");
    return MeasurePanel::tr("Drag from corner to corner. Its depth can then be set in another slice.");
}

QColor curveColour(const Item& item, int channel, std::size_t place) {
    if (item.isBlended()) return item.view.looks.at(channel).colour;
    if (item.shownChannels().size() == 1) return theme().accent;
    return place < 3 ? axisColours.at(place) : theme().quiet;
}

FactTable::Rows factsOf(const Item& item, const Measurement& region, const Measurer::Reading& reading) {
    const std::int64_t texels = reading.statistics.front().texels();
    FactTable::Rows rows{{MeasurePanel::tr("Count"), QString::number(texels)},
                         {item.isVolume() ? MeasurePanel::tr("Volume") : MeasurePanel::tr("Area"),
                          volumeText(item, volumeOf(item, region, texels))}};
    for (std::size_t index = 0; const ChannelStatistics& found : reading.statistics) {
        if (item.dataset->layout.image.channels > 1)
            rows << QStringList{qt(item.dataset->channelNames.at(reading.question.channels[index++]))};
        rows << QStringList{MeasurePanel::tr("Minimum"), qt(toText(found.minimum))}
             << QStringList{MeasurePanel::tr("Maximum"), qt(toText(found.maximum))}
             << QStringList{MeasurePanel::tr("Mean"), qt(toRoundedText(found.mean, 7))}
             << QStringList{MeasurePanel::tr("Deviation"), qt(toRoundedText(found.deviation, 7))};
        if (found.finite < texels)
            rows << QStringList{MeasurePanel::tr("Not finite"), QString::number(texels - found.finite)};
    }
    return rows;
}

}  // namespace

MeasurePanel::MeasurePanel(Document& document, Measurer& measurer, TimeCourse& timeCourse, Messages& messages,
                           const MeasureActions& actions)
    : m_document(&document), m_measurer(&measurer), m_hint(paragraph()),
      m_list(new FactTable(tr("Measurements"), {1, 2})), m_details(new QWidget),
      m_name(new ValueField(messages, tr("Name"), tr("The measurement's name"),
                            [&measurer](const std::string& text) {
                                measurer.edit([&](Measurement& measurement) { measurement.name = text; });
                            })),
      m_plot(new Plot(tr("Plot"), tr("The values along a ruler, or a region's histogram"))),
      m_facts(new FactTable(tr("Statistics of the region"), {2, 3})),
      m_regionButtons(row({{textButton(*actions.takeRange, tr("Use its range")), 1},
                           {textButton(*actions.crop, tr("Crop to it")), 1}})),
      m_rulerButtons(textButton(*actions.exportProfile, tr("Export the profile…"))),
      m_exportButton(textButton(*actions.exportAll, tr("Export all as CSV…"))) {
    m_name->setAlignment(Qt::AlignLeft);
    m_list->quietColumn = 1;
    m_list->setWordWrap(false);
    m_list->setSelectionMode(QAbstractItemView::SingleSelection);
    m_list->growWithRows();
    m_facts->growWithRows();
    auto* const details = new QVBoxLayout(m_details);
    details->setContentsMargins({});
    for (QWidget* const part :
         std::initializer_list<QWidget*>{row({{m_name, 1}, {toolButton(*actions.remove, "trash"), 0}}),
                                         m_plot, m_facts, m_regionButtons, m_rulerButtons})
        details->addWidget(part);
    auto* const column = new QVBoxLayout(this);
    column->setContentsMargins(10, 10, 10, 10);
    for (QWidget* const part :
         std::initializer_list<QWidget*>{new TimeCoursePlot(document, timeCourse, *actions.exportCourse),
                                         m_list, m_details, m_exportButton, m_hint})
        column->addWidget(part);
    column->addStretch(1);
    connect(m_list, &QTreeWidget::itemSelectionChanged, this, [this] {
        if (!m_list->selectedItems().isEmpty())
            choose(m_list->indexOfTopLevelItem(m_list->selectedItems().front()));
    });
    connect(m_list, &QTreeWidget::clicked, this, [this](const QModelIndex& index) { choose(index.row()); });
    connect(&measurer, &Measurer::changed, this, &MeasurePanel::showAll);
    showAll();
}

/// The slices go to it.
void MeasurePanel::choose(int row) {
    const Measurement chosen = m_document->current()->work.measurements.at(row);
    m_measurer->select(chosen.id);
    m_document->editItem([&](Item& item) {
        const Real3& other = chosen.isRegion() ? chosen.points.back() : chosen.points.front();
        goTo(item,
             {item.view.subresource, item.positionOf(item.fractionAt((chosen.points.front() + other) / 2))});
    });
}

void MeasurePanel::showAll() {
    const Item* const item = m_document->current();
    const Measurer& measurer = *m_measurer;
    const Measurement* const selected = measurer.selected();
    FactTable::Rows rows;
    for (const Measurement& each : item != nullptr ? item->work.measurements : Measurements())
        rows << QStringList{qt(each.name), sizeText(*item, each)};
    const QSignalBlocker blocker(m_list);
    m_list->setRows(rows);
    m_list->setCurrentItem(selected != nullptr ? m_list->topLevelItem(static_cast<int>(
                                                     selected - item->work.measurements.data()))
                                               : nullptr);
    m_list->setVisible(!rows.isEmpty());
    m_exportButton->setVisible(!rows.isEmpty());
    m_hint->setText(hintFor(measurer.tool()));
    m_hint->setVisible(rows.isEmpty() || measurer.tool());
    m_details->setVisible(selected != nullptr);
    if (selected == nullptr) return;
    const Measurer::Reading* const reading = measurer.readingOf(*selected);
    m_name->showValue(qt(selected->name));
    m_regionButtons->setVisible(selected->isRegion());
    m_rulerButtons->setVisible(selected->kind == Measurement::Kind::Ruler);
    m_facts->setVisible(selected->isRegion());
    m_facts->setRows(selected->isRegion() && reading != nullptr ? factsOf(*item, *selected, *reading)
                                                                : FactTable::Rows());
    showPlot(*item, *selected, reading);
}

void MeasurePanel::showPlot(const Item& item, const Measurement& measurement,
                            const Measurer::Reading* reading) {
    m_plot->setVisible(measurement.kind != Measurement::Kind::Angle);
    std::vector<Plot::Series> all;
    for (const int channel : reading != nullptr ? reading->question.channels : std::vector<int>()) {
        Plot::Series series{curveColour(item, channel, all.size())};
        if (measurement.isRegion()) {
            const Histogram& histogram = reading->histograms[all.size()];
            series.span = histogram.range;
            series.values.assign(histogram.bins.begin(), histogram.bins.end());
        } else {
            series.span = {0, lengthOf(item, measurement)};
            series.values.assign(reading->profiles[all.size()].begin(), reading->profiles[all.size()].end());
        }
        all.push_back(std::move(series));
    }
    m_plot->show(std::move(all), measurement.isRegion() ? Plot::Style::Bins : Plot::Style::Curves,
                 qt(measurement.isRegion() ? item.dataset->valueUnit : Metric(item).unit()));
}

}  // namespace texelscope
