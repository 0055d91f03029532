#pragma once

#include "core/engine/Pipeline.h"

namespace texelscope {

/// The extremes, mean and deviation cover finite values, and are NaN if there are none.
struct ChannelStatistics {
    std::int64_t texels() const { return finite + nan + infinite; }

    Number minimum;
    Number maximum;
    double mean = 0;
    /// Of the population.
    double deviation = 0;
    std::int64_t nan = 0;
    std::int64_t infinite = 0;
    std::int64_t finite = 0;
};

ChannelStatistics statistics(Pipeline& pipeline, const ImageRequest& request, int channel, const Task& task,
                             const std::optional<Area>& area = {});

struct Histogram {
    ValueRange range;
    std::vector<std::int64_t> bins;
    /// Infinities count here too.
    std::int64_t below = 0;
    std::int64_t above = 0;
    std::int64_t nan = 0;

    std::int64_t total() const;
    /// The other has the same range and as many bins.
    void add(const Histogram& other);
};

/// Counts the values of all the given channels together.
Histogram histogram(Pipeline& pipeline, const ImageRequest& request, std::span<const int> channels,
                    const ValueRange& range, int bins, const Task& task,
                    const std::optional<Area>& area = {});

/// At most `most` bins that cover a range of a dataset's values, and the range that they reach over. Each
/// holds equally many stored integers, or else a histogram would grow a comb.
std::pair<ValueRange, int> evenBins(const Dataset& dataset, const ValueRange& range, int most);

}  // namespace texelscope
