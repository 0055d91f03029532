#include "ui/controllers/Analysis.h"

#include "core/engine/analysis/FittingRange.h"
#include "core/engine/live/LiveSource.h"
#include "core/engine/steps/Filters.h"
#include "core/engine/steps/Threshold.h"

namespace texelscope {
namespace {

constexpr int shownBins = 256;

/// As far as a histogram goes, or else outliers would squeeze everything else into one bin.
ValueRange reachAround(const ValueRange& robust) {
    return {robust.low - (2 * robust.width()), robust.high + (2 * robust.width())};
}

ValueRange extremesOf(const std::vector<ChannelStatistics>& channels, ValueRange range) {
    for (const ChannelStatistics& channel : channels)
        range = {std::fmin(range.low, toDouble(channel.minimum)),
                 std::fmax(range.high, toDouble(channel.maximum))};
    return range;
}

ValueRange overlapOf(const ValueRange& one, const ValueRange& other) {
    return {std::max(one.low, other.low), std::min(one.high, other.high)};
}

/// The figures of a live item stay in sight until those of its next version are there.
bool areVersionsOfOne(const Dataset& one, const Dataset& other) {
    return &one == &other || (LiveSource::of(one) != nullptr && LiveSource::of(other) != nullptr &&
                              one.name == other.name && one.layout.image == other.layout.image);
}

/// The image of a node that goes with the one on screen. A step that the result does not need may lack it.
ImageRequest imageBeside(const ImageRequest& shown, const SharedNode& node) {
    const ImageRequest image = shown.imageOf(node);
    return node->layout().contains(image.subresource) ? image : ImageRequest(node);
}

/// Finds the range and any histogram of a step's input, or keeps earlier ones, since intermediate results are
/// not held.
void describeInput(Analysis::StepFacts& facts, DeviceContext& context, const ImageRequest& input,
                   bool wantsHistogram, const std::vector<Analysis::StepFacts>& earlier, const Task& task) {
    facts.hasWholeValues = !isFloat(input.described().valueType());
    for (const Analysis::StepFacts& known : earlier) {
        if (!known.inputRange || known.inputKey != facts.inputKey || known.inputImage != facts.inputImage ||
            known.stepId != facts.stepId)
            continue;
        std::tie(facts.inputRange, facts.inputHistogram) = std::tie(known.inputRange, known.inputHistogram);
        return;
    }
    std::vector<int> channels(input.shape().channels);
    std::iota(channels.begin(), channels.end(), 0);
    const ValueRange range = facts.inputRange.emplace(sampledRange(context, input, channels, task).range);
    if (!wantsHistogram) return;
    const auto [binned, bins] = evenBins(input.described(), range, shownBins);
    facts.inputHistogram =
        histogram(context, input, channels, binned, bins, task, Area{sampledRegion(context, input)});
}

std::vector<Analysis::StepFacts> factsOfSteps(DeviceContext& context, const ImageRequest& image, int channel,
                                              const ItemGraph& graph,
                                              const std::vector<Analysis::StepFacts>& earlier,
                                              const Task& task) {
    std::vector<Analysis::StepFacts> steps;
    if (graph.applied.empty()) return steps;
    const Provider provider = context.provider();
    const bool isHeld = provider.hold(image, task).has_value();
    const std::vector<double> milliseconds = graph.nodes->millisecondsOfSteps(
        [&](const SharedNode& node) { return provider.millisecondsOf(image.imageOf(node)); });
    const auto needsRange = [](const Parameter& parameter) {
        return parameter.scale >= Parameter::Scale::Value;
    };
    for (std::size_t index = 0; index < graph.applied.size(); ++index) {
        const ImageRequest input = imageBeside(image, graph.nodes->inputOf(index));
        Analysis::StepFacts& facts = steps.emplace_back();
        facts.stepId = graph.applied[index].id;
        facts.inputKey = input.node->key();
        facts.inputImage = input.subresource;
        facts.bytes = imageBeside(image, graph.nodes->resultOf(index)).shape().bytes();
        if (isHeld) facts.milliseconds = milliseconds.at(index);
        const Step& step = graph.applied[index].step;
        if (std::ranges::any_of(step.filter->parameters, needsRange))
            describeInput(facts, context, input, ThresholdArguments::of(step).has_value(), earlier, task);
        if (const SharedNode levels = levelsOf(input.node, graph.nodes->resultOf(index))) {
            const std::vector<Number> found = levelsIn(context, imageBeside(image, levels), task);
            facts.level = found.at(std::min<std::size_t>(channel, found.size() - 1));
        }
    }
    return steps;
}

}  // namespace

Analysis::Clipping Analysis::histogramOf(DeviceContext& context, const Subject& subject,
                                         const ValueRange& range, int bins, const Task& task) {
    ImageRequest image = subject.image;
    const Area area{sampledRegion(context, image)};
    Histogram sum = histogram(context, image, subject.channels, range, bins, task, area);
    for (int other = 1; other < 6 && subject.wholeCube; ++other) {
        image.subresource.face = (image.subresource.face + 1) % 6;
        sum.add(histogram(context, image, subject.channels, range, bins, task, area));
    }
    return {sum, area.box == image.shape().region()};
}

std::optional<Histogram> Analysis::octavesIn(DeviceContext& context, Subject subject, const Task& task) {
    if (sampledRange(context, subject.image, subject.channels, task).range.high <= 0) return std::nullopt;
    const ValueRange positive = positiveRange(context, subject.image, subject.channels, task).range;
    const SharedNode octaves = subject.image.node = octavesOf(subject.image.node, subject.channels);
    std::iota(subject.channels.begin(), subject.channels.end(), 0);
    // Darker values than a millionth of white are black in any exposure that is of use.
    const double low = std::max(std::log2(positive.low) - 1, std::min(std::log2(positive.high), 0.0) - 20);
    const Clipping counts =
        histogramOf(context, subject, {low, std::log2(positive.high) + 0.01}, shownBins, task);
    context.forget([&](const ImageRequest& held) { return held.node == octaves; });
    return static_cast<const Histogram&>(counts);
}

Analysis::Summary Analysis::summarise(DeviceContext& context, const Subject& subject,
                                      const std::vector<StepFacts>& earlier, const Task& task) {
    const ImageRequest& image = subject.image;
    const std::vector<int>& channels = subject.channels;
    Summary summary{channels};
    summary.steps = factsOfSteps(context, image, channels.front(), subject.graph, earlier, task);
    const Area area{sampledRegion(context, image)};
    summary.counted = area.box == image.shape().region() ? 1 : 0;
    summary.statistics = StatisticsPass(context, {image, channels, area}).advance(context, task).statistics();
    summary.robust = robustRange(context, image, channels, task).range;
    summary.extent = overlapOf(extremesOf(summary.statistics, summary.robust), reachAround(summary.robust));
    const auto [range, bins] = evenBins(image.described(), summary.extent, shownBins);
    const Clipping counts = histogramOf(context, subject, range, bins, task);
    summary.histogram = static_cast<const Histogram&>(counts);
    if (subject.wantsOctaves) summary.octaves = octavesIn(context, subject, task);
    return summary;
}

Analysis::Analysis(Document& document, RangeFinder& ranges, Jobs& jobs)
    : m_document(&document), m_ranges(&ranges), m_jobs(&jobs) {
    connect(&document, &Document::changed, this, &Analysis::follow);
}

NonFiniteKinds Analysis::nonFiniteKinds() const {
    if (!m_summary) return {};
    return {m_summary->histogram.nan > 0,
            std::ranges::any_of(m_summary->statistics,
                                [](const ChannelStatistics& channel) { return channel.infinite > 0; })};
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
        item != nullptr
            ? std::optional(
                  Subject{item->image(), item->rangedChannels(), item->showsAllFaces(), item->view.derivation,
                          item->id, item->showsOriginal ? ItemGraph() : item->graph,
                          item->view.tone().isLogarithmic ||
                              (item->view.tone().encodesSrgb && isFloat(item->dataset->valueType()))})
            : std::nullopt;
    const std::optional<Subject> before = std::exchange(m_subject, subject);
    if (!subject || !before || subject->itemId != before->itemId ||
        !areVersionsOfOne(*subject->image.node->source(), *before->image.node->source()) ||
        subject->derivation != before->derivation) {
        for (const char* key : {"summary", "clipping"}) m_jobs->abandon(key);
        m_ranges->abandon();
        m_summary.reset();
        m_clipping.reset();
        Q_EMIT changed();
    }
    if (subject != before) {
        for (const char* key : {"counting", "counting clipped"}) m_jobs->abandon(key);
        m_countsAll =
            subject && subject->image.node->isSource() && !isRemote(subject->image.described()) && !m_hurried;
    }
    if (!subject) return;
    if (!before || subject->itemId != before->itemId ||
        subject->image.node->key() != before->image.node->key())
        m_ranges->followValues(subject->itemId);
    if (subject != before) findSummary();
    if (std::exchange(m_range, item->view.tone().range) != item->view.tone().range || subject != before)
        findClipping();
}

void Analysis::findSummary() {
    m_jobs->compute(
        {m_subject->image.node->isSource() ? tr("Measuring") : tr("Filtering"),
         {.priority = Priority::Statistics, .key = "summary", .letsRunningFinish = m_hurried}},
        [subject = *m_subject, earlier = m_summary ? m_summary->steps : std::vector<StepFacts>()](
            DeviceContext& context, const Task& task) { return summarise(context, subject, earlier, task); },
        [this](Summary summary) {
            m_summary = std::move(summary);
            if (m_summary->counted < 1 && m_countsAll) countSummary(reachAround(m_summary->robust), true);
            Q_EMIT changed();
        });
}

void Analysis::findClipping() {
    m_jobs->abandon("counting clipped");
    m_jobs->compute(
        {tr("Measuring"),
         {.priority = Priority::Statistics, .key = "clipping", .letsRunningFinish = m_hurried}},
        [subject = *m_subject, range = m_range](DeviceContext& context, const Task& task) {
            return histogramOf(context, subject, range, 1, task);
        },
        [this](Clipping clipping) {
            m_clipping = std::move(clipping);
            if (!m_clipping->isExact && m_countsAll) countClipping();
            Q_EMIT changed();
        });
}

bool Analysis::canCountAll() const {
    return m_summary && m_summary->counted < 1 && !m_jobs->isRunning("counting");
}

void Analysis::countAll() {
    if (!canCountAll()) return;
    m_countsAll = true;
    countSummary(reachAround(m_summary->robust), true);
    countClipping();
    Q_EMIT changed();
}

void Analysis::count(const StatisticsPass::Query& query, const std::string& key,
                     const std::function<void(const Counts&)>& take) {
    const auto increment = [query, tally = std::make_shared<std::optional<StatisticsPass>>()](
                               DeviceContext& context, const Task& task) {
        constexpr double incrementMilliseconds = 300;
        const StatisticsPass& counts =
            (*tally ? **tally : tally->emplace(context, query, BrickIterator::Order::Spread))
                .advance(context, task, incrementMilliseconds);
        return Counts{counts.statistics(), counts.histogram(), counts.fraction()};
    };
    const auto stop = [this](const std::exception_ptr& failure) {
        Q_EMIT m_jobs->failed(failure);
        Q_EMIT changed();
    };
    m_jobs->computeIncrementally({tr("Counting"), {Priority::Statistics, key}, stop}, increment,
                                 [this, take](const Counts& counts) {
                                     take(counts);
                                     Q_EMIT changed();
                                     return counts.fraction < 1;
                                 });
}

// The extremes are only known at the end, so this counts in many bins over a wide range, and shows a part of
// them.
void Analysis::countSummary(const ValueRange& range, bool mayWiden) {
    const auto [binned, bins] = evenBins(m_subject->image.described(), range, Binning::maxBins);
    count({.image = m_subject->image, .channels = m_subject->channels, .range = binned, .bins = bins},
          "counting", [=, this](const Counts& counts) {
              const ValueRange extremes = extremesOf(counts.statistics, m_summary->robust);
              std::tie(m_summary->statistics, m_summary->counted) =
                  std::tie(counts.statistics, counts.fraction);
              m_summary->extent = overlapOf(extremes, range);
              m_summary->histogram = counts.histogram.narrowed(m_summary->extent, shownBins);
              // The sample was not like the rest.
              if (mayWiden && counts.fraction == 1 && extremes != m_summary->extent &&
                  counts.histogram.below + counts.histogram.above > counts.histogram.total() / 100)
                  countSummary(extremes, false);
          });
}

void Analysis::countClipping() {
    count({m_subject->image, m_subject->channels, std::nullopt, false, m_range, 1}, "counting clipped",
          [this](const Counts& counts) { m_clipping = {counts.histogram, counts.fraction == 1}; });
}

}  // namespace texelscope
