#include "core/engine/analysis/Statistics.h"

#include <fmt/core.h>

#include "core/base/Stopwatch.h"
#include "core/data/VisitScalar.h"
#include "core/engine/streaming/Streamer.h"
#include <numeric>
#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

template <class T>
ChannelStatistics summarised(const Moments<T>& stored, const Dataset& dataset) {
    const double none = std::nan("");
    ChannelStatistics result{none, none, none, none, stored.nan, stored.infinite, stored.finite};
    if (stored.finite == 0) return result;
    result.minimum = dataset.valueOf(numberOf(stored.lowest));
    result.maximum = dataset.valueOf(numberOf(stored.highest));
    if (dataset.rescale.slope < 0) std::swap(result.minimum, result.maximum);
    result.mean = dataset.rescale(stored.mean);
    result.deviation =
        std::abs(dataset.rescale.slope) * std::sqrt(stored.spread / static_cast<double>(stored.finite));
    return result;
}

/// What is found in one part of an image.
struct PartTally {
    std::vector<AnyMoments> moments;
    std::vector<std::int64_t> counts;
};

template <class Stored, class Fetched>
void tallyTexels(PartTally& tally, const StatisticsPass::Query& query, const Binning& binning, Bytes texels,
                 std::int64_t repeats) {
    const std::int64_t channels = query.image.shape().channels;
    const std::int64_t scalars = std::ssize(texels) / sizeof(Stored);
    for (std::size_t index = 0; index < query.channels.size(); ++index) {
        MomentsAccumulator<Fetched> accumulator;
        for (std::int64_t at = query.channels[index]; at < scalars; at += channels) {
            const Fetched value = +loadScalar<Stored>(texels.data(), at);
            accumulator.add(value);
            if (query.bins > 0) tally.counts[binning.slotOf(static_cast<double>(value))] += repeats;
        }
        if (!query.wantsStatistics) continue;
        Moments<Fetched> own = accumulator.result();
        for (std::int64_t* const count : {&own.finite, &own.nan, &own.infinite}) *count *= repeats;
        own.spread *= static_cast<double>(repeats);
        tally.moments[index] = std::get<Moments<Fetched>>(tally.moments[index]) + own;
    }
}

std::vector<AnyMoments> emptyMomentsFor(const StatisticsPass::Query& query) {
    const AnyMoments none =
        visitFetched(query.image.shape().type, []<class T>() { return AnyMoments(Moments<T>()); });
    return {query.wantsStatistics ? query.channels.size() : 0, none};
}

}  // namespace

void ChannelStatistics::add(const ChannelStatistics& other) {
    nan += other.nan;
    infinite += other.infinite;
    if (other.finite == 0) return;
    if (finite == 0) {
        std::tie(minimum, maximum, mean, deviation, finite) =
            std::tie(other.minimum, other.maximum, other.mean, other.deviation, other.finite);
        return;
    }
    minimum = std::min(minimum, other.minimum);
    maximum = std::max(maximum, other.maximum);
    finite += other.finite;
    const double fraction = static_cast<double>(other.finite) / static_cast<double>(finite);
    const double shift = other.mean - mean;
    deviation = std::hypot(std::sqrt(1 - fraction) * deviation, std::sqrt(fraction) * other.deviation,
                           std::sqrt(fraction * (1 - fraction)) * shift);
    mean += fraction * shift;
}

StatisticsPass::StatisticsPass(DeviceContext& context, Query query, BrickIterator::Order order)
    : m_query(std::move(query)),
      m_bricks(context, m_query.image, m_query.area ? m_query.area->box : m_query.image.shape().region(),
               order),
      m_moments(emptyMomentsFor(m_query)), m_counts(Binning({}, m_query.bins, {}).slotCount()) {
    constexpr std::int64_t partSide = 512;
    const Area area = m_query.area.value_or(Area{m_query.image.shape().region()});
    if (area.isBox() && !context.budget().fits(m_query.image)) m_sparse = sparseImageOf(m_query.image);
    if (m_sparse) m_sparseParts = splitIntoTiles(area.box, {partSide, partSide, partSide});
}

void StatisticsPass::advanceSparsely(const Task& task, const Binning& binning) {
    const auto tally = visitScalar(m_query.image.shape().type, []<class T>() {
        using Narrow = std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>;
        return &tallyTexels<
            T, std::conditional_t<std::is_integral_v<T> && sizeof(T) < 4, Narrow, Arithmetic<T>>>;
    });
    const std::size_t first = m_nextPart;
    std::vector<PartTally> parts(
        std::min<std::size_t>(m_sparseParts.size() - first, 2UL * tbb::this_task_arena::max_concurrency()),
        {emptyMomentsFor(m_query), std::vector<std::int64_t>(m_counts.size())});
    const auto countPart = [&](std::size_t part) {
        m_sparse->readUnordered(m_sparseParts[first + part], [&](Bytes texels, std::int64_t repeats) {
            tally(parts[part], m_query, binning, texels, repeats);
        });
    };
    runAsync(task, [&] {
        namingFile(m_query.image.described().name,
                   [&] { tbb::parallel_for(std::size_t{0}, parts.size(), countPart); });
    });
    for (const PartTally& part : parts) {
        for (std::size_t index = 0; index < m_moments.size(); ++index)
            std::visit([&]<class Sum>(Sum& sum) { sum = sum + std::get<Sum>(part.moments[index]); },
                       m_moments[index]);
        std::ranges::transform(m_counts, part.counts, m_counts.begin(), std::plus());
    }
    task.checkpoint(m_nextPart += parts.size(), m_sparseParts.size());
}

StatisticsPass& StatisticsPass::advance(DeviceContext& context, const Task& task, double milliseconds) {
    Backend& backend = context.backend();
    const Binning binning(m_query.range, m_query.bins, m_query.image.described().rescale);
    if (m_sparse) {
        const Stopwatch stopwatch;
        for (bool goesOn = fraction() < 1; goesOn;
             goesOn = fraction() < 1 && stopwatch.milliseconds() < milliseconds)
            advanceSparsely(task, binning);
        return *this;
    }
    m_bricks.advance(
        context, task, milliseconds, [&](const Storage& storage, const Index3& corner, const Region& part) {
            Area area = m_query.area.value_or(Area()).within(part.shifted(Index3() - corner));
            area.centre = area.centre - corner.as<double>();
            area.uneven.corner = corner.as<float>();
            // The totals change only after everything that can fail has succeeded.
            std::vector<AnyMoments> moments = m_moments;
            std::vector<std::int64_t> counts = m_counts;
            for (std::size_t index = 0; index < moments.size(); ++index)
                std::visit(
                    [&]<class Sum>(Sum& sum) {
                        sum = sum + std::get<Sum>(
                                        backend.reductions().moments(storage, m_query.channels[index], area));
                    },
                    moments[index]);
            for (const int channel : m_query.channels)
                if (m_query.bins > 0)
                    std::ranges::transform(counts,
                                           backend.reductions().count(storage, channel, area, binning),
                                           counts.begin(), std::plus());
            m_moments = std::move(moments);
            m_counts = std::move(counts);
            return true;
        });
    return *this;
}

std::vector<ChannelStatistics> StatisticsPass::statistics() const {
    const Dataset& dataset = m_query.image.described();
    std::vector<ChannelStatistics> all(m_moments.size());
    std::ranges::transform(m_moments, all.begin(), [&](const AnyMoments& moments) {
        return std::visit([&](const auto& sum) { return summarised(sum, dataset); }, moments);
    });
    return all;
}

Histogram StatisticsPass::histogram() const {
    const Binning binning({}, m_query.bins, {});
    return {m_query.range,
            {m_counts.begin(), m_counts.begin() + m_query.bins},
            m_counts[binning.belowSlot()],
            m_counts[binning.aboveSlot()],
            m_counts[binning.nanSlot()]};
}

ChannelStatistics statistics(DeviceContext& context, const ImageRequest& request, int channel,
                             const Task& task, const std::optional<Area>& area) {
    return StatisticsPass(context, {request, {channel}, area}).advance(context, task).statistics().front();
}

std::int64_t Histogram::total() const {
    return std::reduce(bins.begin(), bins.end(), below + above + nan);
}

void Histogram::add(const Histogram& other) {
    std::ranges::transform(bins, other.bins, bins.begin(), std::plus());
    below += other.below;
    above += other.above;
    nan += other.nan;
}

Histogram Histogram::narrowed(const ValueRange& wanted, int most) const {
    const double width = range.width() / static_cast<double>(bins.size());
    const auto binOf = [&](double value) {
        return std::llround(
            std::clamp(std::floor((value - range.low) / width), 0.0, static_cast<double>(bins.size() - 1)));
    };
    const std::int64_t first = binOf(wanted.low);
    const auto merged = divideRoundingUp<std::int64_t>(binOf(wanted.high) + 1 - first, most);
    const auto count = divideRoundingUp<std::int64_t>(binOf(wanted.high) + 1 - first, merged);
    const double low = range.low + (width * static_cast<double>(first));
    Histogram result{{low, low + (width * static_cast<double>(merged * count))},
                     std::vector<std::int64_t>(count),
                     below,
                     above,
                     nan};
    for (std::int64_t bin = 0; bin < std::ssize(bins); ++bin) {
        if (bin < first)
            result.below += bins[bin];
        else
            (bin < first + (merged * count) ? result.bins[(bin - first) / merged] : result.above) +=
                bins[bin];
    }
    return result;
}

Histogram histogram(DeviceContext& context, const ImageRequest& request, std::span<const int> channels,
                    const ValueRange& range, int bins, const Task& task, const std::optional<Area>& area) {
    if (bins < 1 || bins > Binning::maxBins)
        throw Error(fmt::format("A histogram has from 1 to {} bins, not {}.", Binning::maxBins, bins));
    return StatisticsPass(context, {request, {channels.begin(), channels.end()}, area, false, range, bins})
        .advance(context, task)
        .histogram();
}

std::pair<ValueRange, int> evenBins(const Dataset& dataset, const ValueRange& range, int most) {
    if (isFloat(dataset.layout.image.type)) return {range, most};
    const double unit = std::abs(dataset.rescale.slope);
    const double binWidth = std::ceil(((range.width() / unit) + 1) / most) * unit;
    const double bins = std::clamp<double>(std::ceil((range.width() + unit) / binWidth), 1, most);
    return {{range.low - (unit / 2), range.low - (unit / 2) + (bins * binWidth)}, static_cast<int>(bins)};
}

}  // namespace texelscope
