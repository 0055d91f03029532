#include "ui/models/Analysis.h"

#include "core/engine/FittingRange.h"
#include "ui/models/Comparer.h"
#include "ui/style/ColourMaps.h"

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

Analysis::StepFacts lastStepOf(Pipeline& pipeline, const ImageRequest& image, const Task& task) {
    const SharedFilter& filter = image.steps.back().filter;
    Analysis::StepFacts facts{filter};
    if (std::ranges::any_of(filter->parameters, [](const Parameter& parameter) {
            return parameter.scale >= Parameter::Scale::Value;
        })) {
        std::vector<int> channels(image.before().shape().channels);
        std::iota(channels.begin(), channels.end(), 0);
        facts.inputRange = fullRange(pipeline, image.before(), channels, task).range;
    }
    facts.milliseconds = pipeline.residency().whole(image, task).image->milliseconds;
    facts.bytes = image.bytesOfStep();
    return facts;
}

}  // namespace

Histogram Analysis::histogramOf(Pipeline& pipeline, const Subject& subject, const ValueRange& range, int bins,
                                const Task& task) {
    Histogram sum = histogram(pipeline, subject.image, subject.channels, range, bins, task);
    ImageRequest image = subject.image;
    for (int other = 1; other < 6 && subject.wholeCube; ++other) {
        image.subresource.face = (image.subresource.face + 1) % 6;
        sum.add(histogram(pipeline, image, subject.channels, range, bins, task));
    }
    return sum;
}

Analysis::Summary Analysis::summarise(Pipeline& pipeline, const Subject& subject, const Task& task) {
    const auto& [image, channels, wholeCube, derivation] = subject;
    Summary summary{channels};
    ImageRequest stage{image.dataset, image.subresource};
    for (const Step& step : image.steps) {
        stage.steps.push_back(step);
        summary.steps.push_back(lastStepOf(pipeline, stage, task));
    }
    for (const int channel : channels)
        summary.statistics.push_back(statistics(pipeline, image, channel, task));

    summary.extent = histogramRange(summary.statistics, robustRange(pipeline, image, channels, task).range);
    const auto [range, bins] = evenBins(image.described(), summary.extent, 256);
    summary.histogram = histogramOf(pipeline, subject, range, bins, task);
    return summary;
}

Analysis::Analysis(Document& document, Jobs& jobs) : m_document(&document), m_jobs(&jobs) {
    connect(&document, &Document::changed, this, &Analysis::follow);
}

void Analysis::restart() {
    m_subject.reset();
    follow();
}

void Analysis::setHurried(bool hurried) {
    m_hurried = hurried;
    m_sinceFollowed.start();
    follow();
}

void Analysis::follow() {
    constexpr int calmMilliseconds = 250;
    if (m_hurried && m_sinceFollowed.elapsed() < calmMilliseconds) return;
    m_sinceFollowed.start();
    const Item* const item = m_document->current();
    const std::optional<Subject> subject =
        item != nullptr ? std::optional(Subject{item->image(), item->rangedChannels(), item->showsAllFaces(),
                                                item->view.derivation})
                        : std::nullopt;
    const std::optional<Subject> before = std::exchange(m_subject, subject);
    if (!subject || !before || subject->image.dataset != before->image.dataset ||
        subject->derivation != before->derivation) {
        for (const char* key : {"summary", "clipping", "range", "search"}) m_jobs->abandon(key);
        m_summary.reset();
        m_clipping.reset();
        Q_EMIT changed();
    }
    if (!subject) return;

    if (!before || subject->image.steps != before->image.steps ||
        subject->image.dataset != before->image.dataset)
        fitDerivedRanges(*item);
    if (subject != before) {
        m_jobs->compute(
            {subject->image.steps.empty() ? tr("Measuring") : tr("Filtering"),
             {.priority = Priority::Statistics, .key = "summary", .letsRunningFinish = m_hurried}},
            [subject = *subject](Pipeline& pipeline, const Task& task) {
                return summarise(pipeline, subject, task);
            },
            [this](Summary summary) {
                m_summary = std::move(summary);
                Q_EMIT changed();
            });
    }
    if (std::exchange(m_range, item->view.tone().range) != item->view.tone().range || subject != before) {
        m_jobs->compute(
            {tr("Measuring"),
             {.priority = Priority::Statistics, .key = "clipping", .letsRunningFinish = m_hurried}},
            [subject = *subject, range = m_range](Pipeline& pipeline, const Task& task) {
                return histogramOf(pipeline, subject, range, 1, task);
            },
            [this](Histogram clipping) {
                m_clipping = std::move(clipping);
                Q_EMIT changed();
            });
    }
}

void Analysis::fitDerivedRanges(const Item& item) {
    if (item.view.fittedRange != item.view.valueTone.range) return;
    std::vector<std::vector<int>> lists(item.view.looks.size());
    for (int channel = 0; std::vector<int> & list : lists) list = {channel++};
    lists.push_back(item.rangedChannels());
    m_jobs->compute(
        {tr("Finding the range"), {.priority = Priority::Statistics, .key = "range"}},
        [lists, image = ImageRequest{item.original, item.view.subresource, item.shownSteps()}](
            Pipeline& pipeline, const Task& task) {
            std::vector<FittingRange> ranges;
            ranges.reserve(lists.size());
            for (const std::vector<int>& channels : lists)
                ranges.push_back(firstRange(pipeline, image, channels, task));
            return std::pair(ranges, firstTransfer(pipeline, image, lists.back(), ranges.back(), task));
        },
        [this](const std::pair<std::vector<FittingRange>, Transfer>& found) {
            m_document->edit([&](ViewState& view) {
                const auto& [ranges, transfer] = found;
                if (std::exchange(view.firstTransfer, transfer) == view.transfer) view.transfer = transfer;
                Tone& tone = view.valueTone;
                if (view.fittedRange != tone.range) return;
                for (std::size_t channel = 0; channel < view.looks.size(); ++channel)
                    view.looks[channel].range = ranges.at(channel).range;
                // Another channel may have been chosen since.
                const FittingRange& own =
                    view.channel && !view.looks.empty() ? ranges.at(*view.channel) : ranges.back();
                view.fittedRange = tone.range = own.range;
                if (own.diverges && tone.colourMap == Tone().colourMap) tone.colourMap = divergingColourMap;
            });
        });
}

template <class Finder>
void Analysis::findRange(Finder finder) {
    if (!m_subject) return;
    m_jobs->compute(
        {tr("Finding the range"), {.priority = Priority::Statistics, .key = "range"}},
        [finder, subject = *m_subject](Pipeline& pipeline, const Task& task) {
            return finder(pipeline, subject.image, subject.channels, task).range;
        },
        [this](const ValueRange& range) {
            m_document->edit([&](ViewState& view) { view.tone().setRange(range); });
        });
}

void Analysis::goToNextNonFinite() {
    if (!m_subject) return;
    m_jobs->compute(
        {tr("Searching"), {.priority = Priority::Statistics, .key = "search"}},
        [image = m_subject->image, after = m_document->current()->view.framing.crosshair](
            Pipeline& pipeline, const Task& task) { return nextNonFinite(pipeline, image, after, task); },
        [this](const std::optional<TexelPlace>& place) {
            if (place)
                revealTexel(*m_document, *place);
            else
                Q_EMIT allFinite();
        });
}

void Analysis::fitRange() {
    findRange(robustRange);
}
void Analysis::resetRange() {
    findRange(firstRange);
}
void Analysis::showRangeOfAllFrames() {
    findRange([](Pipeline& pipeline, ImageRequest image, std::span<const int> channels, const Task& task) {
        ValueRange range{std::nan(""), std::nan("")};
        const std::int64_t frames = image.dataset->layout.frames;
        for (image.subresource.frame = 0; image.subresource.frame < frames; ++image.subresource.frame)
            for (const int channel : channels) {
                const ChannelStatistics found = statistics(pipeline, image, channel, task);
                range = {std::fmin(range.low, toDouble(found.minimum)),
                         std::fmax(range.high, toDouble(found.maximum))};
                task.report(image.subresource.frame + 1, frames);
            }
        return FittingRange{range};
    });
}

void Analysis::showFullRange() {
    findRange(fullRange);
}

}  // namespace texelscope
