#include "core/backend/objects/Levels.h"
#include <algorithm>
#include <numeric>

namespace texelscope {
namespace {

/// The counts of a channel's values, and the value in the middle of each bin.
struct LevelHistogram {
    std::vector<std::int64_t> counts;
    std::vector<double> centres;
};

std::vector<std::int64_t> countsOf(ReductionBackend& reductions, const BrickPass& pass,
                                   const std::function<Binning(const Rescale&)>& binningFor) {
    std::vector<std::int64_t> total(binningFor({}).belowSlot());
    pass([&](const ChannelOperand& brick, const Region& region) {
        std::ranges::transform(
            total,
            reductions.count(*brick.image.storage, brick.channel, {region}, binningFor(brick.image.rescale)),
            total.begin(), std::plus());
    });
    return total;
}

LevelHistogram binForEachInteger(ReductionBackend& reductions, const BrickPass& pass,
                                 const ValueRange& range) {
    const int bins = static_cast<int>(range.width()) + 1;
    LevelHistogram histogram{countsOf(reductions, pass,
                                      [&](const Rescale& rescale) {
                                          return Binning({range.low - 0.5, range.high + 0.5}, bins, rescale);
                                      }),
                             std::vector<double>(bins)};
    std::iota(histogram.centres.begin(), histogram.centres.end(), range.low);
    return histogram;
}

template <class Real>
LevelHistogram evenBinsOf(ReductionBackend& reductions, const BrickPass& pass, const ValueRange& range) {
    constexpr int bins = 256;
    const auto binningFor = [&](const Rescale& rescale) {
        return Binning(range, bins, rescale,
                       sizeof(Real) == 4 ? Binning::Edges::Floats : Binning::Edges::Doubles);
    };
    LevelHistogram histogram{countsOf(reductions, pass, binningFor)};
    const Binning binning = binningFor({});
    for (int bin = 0; bin < bins; ++bin)
        histogram.centres.push_back(std::midpoint(static_cast<Real>(binning.edgeOf(bin)),
                                                  static_cast<Real>(binning.edgeOf(bin + 1))));
    return histogram;
}

/// The bin after which a cut leaves the most variance between the two sides. The variance is flat near its
/// peak, so it is rounded as scikit-image rounds it: counts as floats, and means as Real.
template <class Real>
std::size_t otsuBinOf(const LevelHistogram& histogram) {
    struct Side {
        float count = 0;
        Real sum = 0;
    };
    const auto with = [&](const Side& side, std::size_t bin) {
        const auto count = static_cast<float>(histogram.counts[bin]);
        return Side{side.count + count, side.sum + (count * static_cast<Real>(histogram.centres[bin]))};
    };
    const std::size_t bins = histogram.counts.size();
    std::vector<Side> from(bins + 1);
    for (std::size_t bin = bins; bin-- > 0;) from[bin] = with(from[bin + 1], bin);
    std::size_t best = 0;
    Real most = 0;
    Side below;
    for (std::size_t bin = 0; bin + 1 < bins; ++bin) {
        below = with(below, bin);
        const Side& above = from[bin + 1];
        const Real gap = (below.sum / below.count) - (above.sum / above.count);
        if (const Real variance = (below.count * above.count) * (gap * gap); variance > most)
            std::tie(best, most) = std::pair(bin, variance);
    }
    return best;
}

/// The bin that lies furthest under the line from the peak to the end of the longer tail.
std::size_t triangleBinOf(std::vector<std::int64_t> counts) {
    const auto last = std::ssize(counts) - 1;
    std::ptrdiff_t peak = std::ranges::max_element(counts) - counts.begin();
    const bool isReversed = peak < last - peak;
    if (isReversed) {
        std::ranges::reverse(counts);
        peak = last - peak;
    }
    const auto height = static_cast<double>(counts[peak]);
    const auto width = static_cast<double>(peak);
    const double length = std::sqrt((height * height) + (width * width));
    std::vector<double> distances(peak);
    for (std::ptrdiff_t bin = 0; bin < peak; ++bin)
        distances[bin] = (height / length * static_cast<double>(bin)) -
                         (width / length * static_cast<double>(counts[bin]));
    const std::ptrdiff_t furthest = std::ranges::max_element(distances) - distances.begin();
    return isReversed ? last - furthest : furthest;
}

/// Iterates Li and Tam's formula for the least cross entropy, until a step is no longer than `tolerance`.
double liLevelOf(const FiniteValues& all, double tolerance, const std::function<FiniteValues(double)>& upTo) {
    constexpr int mostSteps = 1000;
    const double low = all.range.low;
    double level = all.mean;
    double before = low - (2 * tolerance);
    for (int step = 0; step < mostSteps && std::abs(level - before) > tolerance; ++step) {
        before = level;
        const FiniteValues below = upTo(level);
        if (below.range.high <= low || below.count == all.count) break;
        const double ground = below.mean - low;
        const double object = ground + ((all.mean - below.mean) * static_cast<double>(all.count) /
                                        static_cast<double>(all.count - below.count));
        level = low + ((object - ground) / (std::log(object) - std::log(ground)));
    }
    return level;
}

/// The least difference between two values, or 0 if that is under about a millionth of their range.
double leastGapOf(ReductionBackend& reductions, const BrickPass& pass, const ValueRange& range) {
    constexpr int bins = 1 << 20;
    const std::vector<std::int64_t> counts =
        countsOf(reductions, pass, [&](const Rescale& rescale) { return Binning(range, bins, rescale); });
    int least = bins;
    for (int bin = 1, previous = 0; bin < bins; ++bin)
        if (counts[bin] > 0) least = std::min(least, bin - std::exchange(previous, bin));
    return least > 1 ? least * range.width() / bins : 0;
}

/// The middle value, or the higher of two, to the precision of a float. Each pass narrows it to one bin.
double medianOf(ReductionBackend& reductions, const BrickPass& pass, const FiniteValues& all) {
    ValueRange range = all.range;
    while (range.width() > 1e-7 * std::max({-range.low, range.high, 1e-12})) {
        // The first slot counts all that is below the range.
        std::vector<std::int64_t> counts(Binning::maxBins + 1);
        pass([&](const ChannelOperand& brick, const Region& region) {
            const Binning binning(range, Binning::maxBins, brick.image.rescale);
            const std::vector<std::int64_t> own =
                reductions.count(*brick.image.storage, brick.channel, {region}, binning);
            counts.front() += own.at(binning.belowSlot());
            std::transform(counts.begin() + 1, counts.end(), own.begin(), counts.begin() + 1, std::plus());
        });
        std::partial_sum(counts.begin(), counts.end(), counts.begin());
        const auto bin =
            static_cast<double>(std::ranges::upper_bound(counts, all.count / 2) - counts.begin());
        const double step = range.width() / Binning::maxBins;
        range = {range.low + ((bin - 1) * step), range.low + (bin * step)};
    }
    return range.low;
}

FiniteValues valuesUpTo(const LevelHistogram& histogram, double ceiling) {
    FiniteValues values;
    double sum = 0;
    for (std::size_t bin = 0; bin < histogram.counts.size() && histogram.centres[bin] <= ceiling; ++bin) {
        if (histogram.counts[bin] == 0) continue;
        values.range = {histogram.centres.front(), histogram.centres[bin]};
        values.count += histogram.counts[bin];
        sum += static_cast<double>(histogram.counts[bin]) * histogram.centres[bin];
    }
    values.mean = sum / static_cast<double>(values.count);
    return values;
}

}  // namespace

FiniteValues finiteValuesOf(ReductionBackend& reductions, const BrickPass& pass, double ceiling) {
    Moments<double> total;
    pass([&](const ChannelOperand& brick, const Region& region) {
        const Rescale& rescale = brick.image.rescale;
        const double stored = (ceiling - rescale.intercept) / rescale.slope;
        const Area area{.box = region,
                        .stored =
                            rescale.slope < 0 ? ValueRange{stored, HUGE_VAL} : ValueRange{-HUGE_VAL, stored}};
        std::visit(
            [&](const auto& own) {
                const double one = rescale(static_cast<double>(own.lowest));
                const double other = rescale(static_cast<double>(own.highest));
                total = total + Moments<double>{own.finite,           own.nan,
                                                own.infinite,         std::min(one, other),
                                                std::max(one, other), rescale(own.mean)};
            },
            reductions.moments(*brick.image.storage, brick.channel, area));
    });
    if (total.finite == 0) return {.infinite = total.infinite};
    return {{total.lowest, total.highest}, total.finite, total.mean, total.infinite};
}

double levelOf(const Levels& levels, ReductionBackend& reductions, const BrickPass& pass) {
    constexpr double mostIntegers = 1 << 22;
    const FiniteValues all = finiteValuesOf(reductions, pass);
    if (all.count == 0) return std::nan("");
    if (all.range.width() == 0 || levels.method == LevelMethod::Largest) return all.range.high;
    if (levels.method == LevelMethod::Median) return medianOf(reductions, pass, all);
    const bool isWhole = !isFloat(levels.valueType);
    const bool isSingle = !isWhole && bytesOf(levels.valueType) <= 4;
    const bool countsIntegers =
        isWhole && all.range.width() < mostIntegers && std::abs(all.range.low) < 0x1p51;
    if (levels.method == LevelMethod::Li && !countsIntegers)
        return liLevelOf(all, isWhole ? 0.5 : leastGapOf(reductions, pass, all.range) / 2,
                         [&](double level) { return finiteValuesOf(reductions, pass, level); });

    const auto inEvenBins = isSingle ? evenBinsOf<float> : evenBinsOf<double>;
    const LevelHistogram histogram =
        (countsIntegers ? binForEachInteger : inEvenBins)(reductions, pass, all.range);
    if (levels.method == LevelMethod::Li)
        return liLevelOf(valuesUpTo(histogram, HUGE_VAL), 0.5,
                         std::bind_front(valuesUpTo, std::cref(histogram)));
    if (levels.method == LevelMethod::Triangle) return histogram.centres[triangleBinOf(histogram.counts)];
    return histogram.centres[isSingle ? otsuBinOf<float>(histogram) : otsuBinOf<double>(histogram)];
}

}  // namespace texelscope
