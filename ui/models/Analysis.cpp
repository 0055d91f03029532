#include "ui/models/Analysis.h"

#include "core/engine/FittingRange.h"

namespace texelscope {
namespace {

/// The extremes, unless outliers would squeeze everything else into one bin.
ValueRange histogramRange(const std::vector<ChannelStatistics>& channels, const ValueRange& robust) {
    ValueRange range = robust;
    for (const ChannelStatistics& channel : channels)
        range = {std::fmin(range.low, toDouble(channel.minimum)),
                 std::fmax(range.high, toDouble(channel.maximum))};
    return {std::max(range.low, robust.low - (2 * robust.width())),
            std::min(range.high, robust.high + (2 * robust.width()))};
}

Analysis::Summary summarise(Pipeline& pipeline, const ImageRequest& image, const std::vector<int>& channels,
                            const Task& task) {
    Analysis::Summary summary{channels};
    ImageRequest stage{image.dataset, image.subresource};
    for (const Step& step : image.steps) {
        stage.steps.push_back(step);
        summary.stepMilliseconds.push_back(pipeline.residency().whole(stage, task).image->milliseconds);
    }
    for (const int channel : channels)
        summary.statistics.push_back(statistics(pipeline, image, channel, task));

    ValueRange range = summary.extent =
        histogramRange(summary.statistics, robustRange(pipeline, image, channels, task).range);
    double bins = 256;
    if (const Dataset dataset = image.described(); !isFloat(dataset.layout.image.type)) {
        // Every bin must hold equally many stored integers, or the histogram grows a comb.
        const double unit = std::abs(dataset.rescale.slope);
        const double binWidth = std::ceil(((range.width() / unit) + 1) / bins) * unit;
        bins = std::clamp(std::ceil((range.width() + unit) / binWidth), 1.0, bins);
        range = {range.low - (unit / 2), range.low - (unit / 2) + (bins * binWidth)};
    }
    summary.histogram = histogram(pipeline, image, channels, range, static_cast<int>(bins), task);
    return summary;
}

}  // namespace

Analysis::Analysis(Document& document, Jobs& jobs) : m_document(&document), m_jobs(&jobs) {
    connect(&document, &Document::changed, this, &Analysis::follow);
}

void Analysis::restart() {
    m_subject.reset();
    follow();
}

void Analysis::follow() {
    const Item* const item = m_document->current();
    const std::optional<Subject> subject =
        item != nullptr ? std::optional(Subject{item->image(), item->rangedChannels()}) : std::nullopt;
    const std::optional<Subject> before = std::exchange(m_subject, subject);
    if (!subject || !before || subject->image.dataset != before->image.dataset) {
        for (const char* key : {"summary", "clipping", "range"}) m_jobs->abandon(key);
        m_summary.reset();
        m_clipping.reset();
        Q_EMIT changed();
    }
    if (!subject) return;

    if (subject != before) {
        m_jobs->compute(
            {subject->image.steps.empty() ? tr("Measuring") : tr("Filtering"),
             {.priority = Priority::Statistics, .key = "summary"}},
            [subject = *subject](Pipeline& pipeline, const Task& task) {
                return summarise(pipeline, subject.image, subject.channels, task);
            },
            [this](Summary summary) {
                m_summary = std::move(summary);
                Q_EMIT changed();
            });
    }
    if (std::exchange(m_range, item->view.range) != item->view.range || subject != before) {
        m_jobs->compute(
            {tr("Measuring"), {.priority = Priority::Statistics, .key = "clipping"}},
            [subject = *subject, range = m_range](Pipeline& pipeline, const Task& task) {
                return histogram(pipeline, subject.image, subject.channels, range, 1, task);
            },
            [this](Histogram clipping) {
                m_clipping = std::move(clipping);
                Q_EMIT changed();
            });
    }
}

template <class Finder>
void Analysis::findRange(Finder finder) {
    if (!m_subject) return;
    m_jobs->compute(
        {tr("Finding the range"), {.priority = Priority::Statistics, .key = "range"}},
        [finder, subject = *m_subject](Pipeline& pipeline, const Task& task) {
            return finder(pipeline, subject.image, subject.channels, task).range;
        },
        [this](const ValueRange& range) { m_document->edit([&](ViewState& view) { view.range = range; }); });
}

void Analysis::fitRange() {
    findRange(robustRange);
}
void Analysis::resetRange() {
    findRange(firstRange);
}
void Analysis::showFullRange() {
    findRange(fullRange);
}

}  // namespace texelscope
