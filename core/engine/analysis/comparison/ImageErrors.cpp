#include "core/engine/analysis/comparison/ImageErrors.h"
#include "core/base/Timeline.h"
#include "core/data/sources/Pieces.h"
#include "core/engine/Provider.h"
#include "core/engine/streaming/Streamer.h"

namespace texelscope {
namespace {

/// Visits parts of two images, each with the margin of a window. `visit` gets the part in the indices of the
/// storage, and the corner of that storage in the image.
void forEachPartOfBoth(DeviceContext& context, const ImageRequest& own, const ImageRequest& reference,
                       const Window& window, const Task& task,
                       const std::function<void(const ComparedRegion&, const Index3&)>& visit) {
    const ImageShape shape = own.shape();
    const auto visitIn = [&](const Resident& first, const Resident& second, const Region& box,
                             const Region& part) {
        const TimelineSubject subject(first.image->owner());
        context.residency().withEviction(
            [&] { visit({first.operand(), second.operand(), part.within(box)}, box.begin); });
    };
    if (context.budget().fitTogether(own, reference)) {
        const Resident first = context.residency().whole(own, task);
        const Resident second = context.residency().whole(reference, task);
        // The cuts go across y, since the windows march along z.
        constexpr std::int64_t tileRows = 32;
        const std::int64_t rows =
            context.backend().slabTexels() / (4 * shape.channels * shape.size.x * shape.size.z);
        task.forEach(splitAlong(shape.region(), 1, std::max(rows / tileRows, std::int64_t{1}) * tileRows),
                     [&](const Region& part) { visitIn(first, second, shape.region(), part); });
        return;
    }
    constexpr std::int64_t leastSide = 32;
    const Index3 ownChunk = chunkSizeOf(own);
    const Index3 otherChunk = chunkSizeOf(reference);
    Index3 chunk;
    for (int axis = 0; axis < 3; ++axis)
        chunk[axis] = std::max({ownChunk[axis], otherChunk[axis], leastSide});
    const std::int64_t most =
        context.budget().brickBytes() / 2 / (shape.texelBytes() + reference.shape().texelBytes());
    Index3 brick = brickFor(shape.size, chunk, std::max<std::int64_t>(most, 1));
    for (int axis = 0; axis < 3; ++axis) brick[axis] = std::min(brick[axis], longestBrickSide - leastSide);
    Streamer streamer(context, task);
    task.forEach(splitIntoTiles(shape.region(), brick), [&](const Region& part) {
        const Region box = window.inputsOf(part).intersected(shape.region());
        const auto held = [&](const ImageRequest& image) {
            return brickOf(context, image, box.size(), streamer.read(image, box));
        };
        visitIn(held(own), held(reference), box, part);
    });
}

ErrorMetric metricFor(const Dataset& own, const Dataset& reference, double tolerance) {
    const ScalarType type = own.valueType();
    return {tolerance, type == reference.valueType() && !isFloat(type) && bytesOf(type) == 8,
            type == ScalarType::Int64};
}

}  // namespace

void ImageErrors::add(const ImageErrors& later) {
    if (groups.empty()) {
        *this = later;
        return;
    }
    for (std::size_t index = 0; index < groups.size(); ++index) {
        GroupSums& sums = groups[index];
        GroupSums other = later.groups[index];
        // Of equal errors, that of the earlier image counts.
        if (other.errors.largest > sums.errors.largest)
            sums.largestIn = other.largestIn;
        else
            other.errors.largest = -1;
        sums.errors = sums.errors + other.errors;
        sums.similarity = sums.similarity + other.similarity;
    }
    differing += later.differing;
}

ImageErrors errorsBetween(DeviceContext& context, const ImageRequest& own, const ImageRequest& reference,
                          std::span<const PairedGroup> groups, std::span<const double> peaks,
                          double tolerance, const Task& task) {
    const Index3 size = own.shape().size;
    const ErrorMetric metric = metricFor(own.described(), reference.described(), tolerance);
    std::vector<ChannelPair> all;
    for (const PairedGroup& group : groups)
        all.insert(all.end(), group.channels.begin(), group.channels.end());

    ImageErrors total{std::vector(groups.size(), GroupSums{.largestIn = own.subresource})};
    forEachPartOfBoth(
        context, own, reference, Similarity::of(size, 0).window, task,
        [&](const ComparedRegion& images, const Index3& corner) {
            ReductionBackend& reductions = context.backend().reductions();
            // A visit that runs out of memory is made again, so the total changes only at its end.
            ImageErrors sums = total;
            for (std::size_t index = 0; index < groups.size(); ++index) {
                GroupSums& group = sums.groups[index];
                ErrorSums errors = reductions.errors(images, groups[index].channels, metric);
                errors.largestAt = errors.largestAt + corner.as<int>();
                group.errors = group.errors + errors;
                const Similarity similarity = Similarity::of(size, peaks[index]);
                const Region centres =
                    images.region.intersected(similarity.centresIn(size).shifted(Index3() - corner));
                for (const ChannelPair& pair : groups[index].channels)
                    if (!centres.empty())
                        group.similarity =
                            group.similarity +
                            reductions.similarity({images.own, images.reference, centres}, pair, similarity);
            }
            sums.differing = groups.size() == 1
                                 ? sums.groups.front().errors.differing
                                 : sums.differing + reductions.errors(images, all, metric).differing;
            total = std::move(sums);
        });
    return total;
}

}  // namespace texelscope
