#pragma once

#include "core/engine/DeviceContext.h"
#include "core/engine/streaming/BrickIterator.h"

namespace texelscope {

/// The statistics of one channel. The extremes, mean and deviation cover finite values, and are NaN if there
/// are none.
struct ChannelStatistics {
    std::int64_t texels() const { return finite + nan + infinite; }
    /// Pools these statistics with those of more texels of the same type.
    void add(const ChannelStatistics& other);

    Number minimum;
    Number maximum;
    double mean = 0;
    /// The population standard deviation.
    double deviation = 0;
    std::int64_t nan = 0;
    std::int64_t infinite = 0;
    std::int64_t finite = 0;
};

struct Histogram {
    ValueRange range;
    std::vector<std::int64_t> bins;
    /// The counts of values outside the range, which include infinities.
    std::int64_t below = 0;
    std::int64_t above = 0;
    std::int64_t nan = 0;

    std::int64_t total() const;
    /// Adds the counts of another histogram, which must have the same range and as many bins.
    void add(const Histogram& other);
    /// A histogram of only the bins that reach into a range, with neighbours merged until there are at most
    /// `most`.
    Histogram narrowed(const ValueRange& wanted, int most) const;
};

/// The statistics of some channels, a histogram of them all together, or both, in one pass that can be made
/// in increments.
class StatisticsPass {
public:
    struct Query {
        ImageRequest image;
        std::vector<int> channels;
        /// The area to cover. The default is the whole image.
        std::optional<Area> area;
        bool wantsStatistics = true;
        /// The histogram's range and number of bins. Without bins there is no histogram.
        ValueRange range;
        int bins = 0;
    };

    StatisticsPass(DeviceContext& context, Query query,
                   BrickIterator::Order order = BrickIterator::Order::Quickest);

    StatisticsPass& advance(DeviceContext& context, const Task& task, double milliseconds = untilDone);

    /// The fraction of the texels that have been counted.
    double fraction() const {
        return m_sparse ? static_cast<double>(m_nextPart) / static_cast<double>(m_sparseParts.size())
                        : m_bricks.fraction();
    }
    std::vector<ChannelStatistics> statistics() const;
    Histogram histogram() const;

private:
    /// Counts the next parts of a sparse image on the host, which sees each constant stretch only once.
    void advanceSparsely(const Task& task, const Binning& binning);

    Query m_query;
    BrickIterator m_bricks;
    /// The image, if it is sparse and too large to hold, and the parts in which it is then counted.
    std::shared_ptr<const SparseImage> m_sparse;
    std::vector<Region> m_sparseParts;
    std::size_t m_nextPart = 0;
    std::vector<AnyMoments> m_moments;
    /// The count in each slot of a Binning.
    std::vector<std::int64_t> m_counts;
};

ChannelStatistics statistics(DeviceContext& context, const ImageRequest& request, int channel,
                             const Task& task, const std::optional<Area>& area = {});

/// Counts the values of all the given channels together.
Histogram histogram(DeviceContext& context, const ImageRequest& request, std::span<const int> channels,
                    const ValueRange& range, int bins, const Task& task,
                    const std::optional<Area>& area = {});

/// At most `most` bins that cover a range of a dataset's values, and the range that they reach over. Each
/// holds equally many stored integers, or else the histogram would show a comb pattern.
std::pair<ValueRange, int> evenBins(const Dataset& dataset, const ValueRange& range, int most);

}  // namespace texelscope
