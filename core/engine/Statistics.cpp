#include "core/engine/Statistics.h"

#include "core/data/Timeline.h"

#include <fmt/core.h>

#include <numeric>

namespace texelscope {
namespace {

std::vector<Area> slabsOf(const Backend& backend, const Resident& resident, const std::optional<Area>& area) {
    const Area all = area.value_or(Area{resident.image->shape().region()});
    std::vector<Area> slabs;
    for (const Region& slab : splitIntoSlabs(all.box, backend.slabTexels()))
        slabs.push_back(all.within(slab));
    return slabs;
}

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

}  // namespace

ChannelStatistics statistics(Pipeline& pipeline, const ImageRequest& request, int channel, const Task& task,
                             const std::optional<Area>& area) {
    const Resident resident = pipeline.residency().whole(request, task);
    const TimelineSubject subject(resident.image->owner());
    return visitFetched(resident.image->shape().type, [&]<class T>() {
        Moments<T> sum;
        task.forEach(slabsOf(pipeline.backend(), resident, area), [&](const Area& slab) {
            sum = sum + std::get<Moments<T>>(pipeline.backend().moments(resident.storage(), channel, slab));
        });
        return summarised(sum, request.described());
    });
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

Histogram histogram(Pipeline& pipeline, const ImageRequest& request, std::span<const int> channels,
                    const ValueRange& range, int bins, const Task& task, const std::optional<Area>& area) {
    if (bins < 1 || bins > Binning::maxBins)
        throw Error(fmt::format("A histogram has from 1 to {} bins, not {}.", Binning::maxBins, bins));
    const Resident resident = pipeline.residency().whole(request, task);
    const TimelineSubject subject(resident.image->owner());
    const Binning binning(range, bins, resident.rescale);
    std::vector<std::int64_t> counts(binning.slotCount());
    task.forEach(slabsOf(pipeline.backend(), resident, area), [&](const Area& slab) {
        for (const int channel : channels)
            std::ranges::transform(counts,
                                   pipeline.backend().count(resident.storage(), channel, slab, binning),
                                   counts.begin(), std::plus());
    });
    return {range,
            {counts.begin(), counts.begin() + bins},
            counts[binning.belowSlot()],
            counts[binning.aboveSlot()],
            counts[binning.nanSlot()]};
}

std::pair<ValueRange, int> evenBins(const Dataset& dataset, const ValueRange& range, int most) {
    if (isFloat(dataset.layout.image.type)) return {range, most};
    const double unit = std::abs(dataset.rescale.slope);
    const double binWidth = std::ceil(((range.width() / unit) + 1) / most) * unit;
    const double bins = std::clamp<double>(std::ceil((range.width() + unit) / binWidth), 1, most);
    return {{range.low - (unit / 2), range.low - (unit / 2) + (bins * binWidth)}, static_cast<int>(bins)};
}

}  // namespace texelscope
