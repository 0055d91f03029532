#include "core/base/Timeline.h"
#include "core/cpu/CpuParts.h"
#include "core/cpu/memory/HostTexels.h"
#include "core/cpu/reductions/HostComparisons.h"
#include <tbb/combinable.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

namespace texelscope {
namespace {

template <class Work>
void forEachInParallel(const Region& region, const Work& work) {
    const std::vector<Region> pieces = splitIntoSlabs(region, 1 << 17);
    tbb::parallel_for(std::size_t{0}, pieces.size(), [&](std::size_t index) { work(pieces[index]); });
}

class HostReductions final : public ReductionBackend {
public:
    std::vector<Number> gather(const Storage& image, int channel, std::span<const Int3> texels) override {
        const ImageShape& shape = image.shape();
        const std::byte* const first =
            image.hostTexels().data() + (std::ptrdiff_t{channel} * bytesOf(shape.type));
        std::vector<Number> numbers;
        for (const Int3& texel : texels)
            numbers.push_back(
                loadNumber(shape.type,
                           first + (shape.region().offsetOf(texel.as<std::int64_t>()) * shape.texelBytes())));
        return numbers;
    }

    AnyMoments moments(const Storage& image, int channel, const Area& area) override {
        AnyMoments result;
        Timeline::timeOnHost(
            {.name = "computing statistics", .bytes = area.box.texels() * bytesOf(image.shape().type)},
            [&] { result = momentsOf(image, channel, area); });
        return result;
    }

    static AnyMoments momentsOf(const Storage& image, int channel, const Area& area) {
        return visitScalar(image.shape().type, [&]<class T>() -> AnyMoments {
            using Fetched = typename HostTexels<T>::Fetched;
            const HostTexels<T> texels(image, channel);
            const std::vector<Region> pieces = splitIntoSlabs(area.box, 1 << 17);
            const auto addPieces = [&](const tbb::blocked_range<std::size_t>& range,
                                       const Moments<Fetched>& sum) {
                MomentsAccumulator<Fetched> accumulator;
                for (std::size_t index = range.begin(); index < range.end(); ++index)
                    texels.forEach(area.within(pieces[index]),
                                   [&](Fetched value) { accumulator.add(value); });
                return sum + accumulator.result();
            };
            // A fixed order of additions gives the same last digits on every run.
            return tbb::parallel_deterministic_reduce(tbb::blocked_range<std::size_t>(0, pieces.size()),
                                                      Moments<Fetched>(), addPieces, std::plus());
        });
    }

    std::vector<std::int64_t> count(const Storage& image, int channel, const Area& area,
                                    const Binning& binning) override {
        std::vector<std::int64_t> total(binning.slotCount());
        tbb::combinable<std::vector<std::int64_t>> perThread([&] { return total; });
        const auto countAs = [&]<class T>() {
            forEachInParallel(area.box, [&](const Region& piece) {
                HostTexels<T>(image, channel)
                    .forEach(area.within(piece), [counts = perThread.local().data(), binning](auto value) {
                        ++counts[binning.slotOf(static_cast<double>(value))];
                    });
            });
        };
        Timeline::timeOnHost(
            {.name = "computing the histogram", .bytes = area.box.texels() * bytesOf(image.shape().type)},
            [&] { visitScalar(image.shape().type, countAs); });
        perThread.combine_each(
            [&](const auto& counts) { std::ranges::transform(total, counts, total.begin(), std::plus()); });
        return total;
    }

    ErrorSums errors(const ComparedRegion& images, std::span<const ChannelPair> channels,
                     const ErrorMetric& metric) override {
        ErrorSums sums;
        Timeline::timeOnHost(
            {.name = "measuring errors", .bytes = images.channelBytes() * std::ssize(channels)},
            [&] { sums = errorsOnHost(images, channels, metric); });
        return sums;
    }

    SimilaritySum similarity(const ComparedRegion& images, const ChannelPair& channels,
                             const Similarity& similarity) override {
        SimilaritySum sum;
        Timeline::timeOnHost({.name = "measuring similarity", .bytes = images.channelBytes()},
                             [&] { sum = similarityOnHost(images, channels, similarity); });
        return sum;
    }
};

}  // namespace

std::unique_ptr<ReductionBackend> makeHostReductions() {
    return std::make_unique<HostReductions>();
}

}  // namespace texelscope
