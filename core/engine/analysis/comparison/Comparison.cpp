#include "core/engine/analysis/comparison/Comparison.h"
#include "core/base/Errors.h"
#include "core/base/Text.h"
#include "core/engine/analysis/Statistics.h"
#include "core/engine/analysis/comparison/ImageErrors.h"
#include "core/engine/analysis/comparison/Overlap.h"
#include "core/engine/graph/Plan.h"
#include "core/engine/steps/Filters.h"
#include <fmt/format.h>
#include <numeric>

namespace texelscope {
namespace {

using ImageVisitor = std::function<void(DeviceContext&, const Subresource&, const Task&)>;

/// Gives the worker a job for each image of some nodes. A long series must not push out all else, so the
/// images of a frame are freed afterwards, unless they were held before.
void forEachImage(Engine& engine, const std::vector<SharedNode>& nodes, const Task& task,
                  const ImageVisitor& visit) {
    const std::vector<Subresource> images = nodes.front()->layout().subresources();
    task.forEach(images, [&](const Subresource& image) {
        const auto work = [&](DeviceContext& context, const Task& running) {
            std::vector<ImageRequest> passing;
            for (const SharedNode& node : nodes) {
                const ImageRequest request = ImageRequest(nodes.front(), image).imageOf(node);
                for (const PlanStage& stage : planFor(request, request.shape().region()))
                    if (stage.image.node->layout().frames > 1 && !context.residency().holds(stage.image))
                        passing.push_back(stage.image);
            }
            visit(context, image, running);
            context.residency().forget(
                [&](const ImageRequest& held) { return std::ranges::count(passing, held) > 0; });
        };
        engine.call(work, images.size() > 1 ? task.quietly() : task);
    });
}

std::vector<double> defaultPeaks(Engine& engine, const SharedNode& reference,
                                 std::span<const PairedGroup> groups, const Task& task) {
    const Dataset& described = reference->description();
    const ScalarType type = described.valueType();
    const bool isPicture = described.isColour || !described.encoding.name.empty();
    std::vector<double> peaks(groups.size(), std::ldexp(1, 8 * bytesOf(type)) - 1);
    if (isPicture && !isFloat(type)) return peaks;

    std::vector<int> channels(described.layout.image.channels);
    std::iota(channels.begin(), channels.end(), 0);
    std::vector<ValueRange> ranges(groups.size(), {HUGE_VAL, -HUGE_VAL});
    forEachImage(engine, {reference}, task,
                 [&](DeviceContext& context, const Subresource& image, const Task& running) {
                     const std::vector<ChannelStatistics> found =
                         StatisticsPass(context, {{reference, image}, channels})
                             .advance(context, running)
                             .statistics();
                     for (std::size_t group = 0; group < groups.size(); ++group)
                         for (const ChannelPair& pair : groups[group].channels) {
                             ValueRange& range = ranges[group];
                             range = {std::fmin(range.low, toDouble(found[pair.reference].minimum)),
                                      std::fmax(range.high, toDouble(found[pair.reference].maximum))};
                         }
                 });
    std::ranges::transform(ranges, peaks.begin(),
                           [](const ValueRange& range) { return std::max(range.width(), 0.0); });
    return peaks;
}

ErrorMeasures measuresOf(const GroupSums& sums, const PairedGroup& group, double peak, std::int64_t texels) {
    const auto& [errors, image, similarity] = sums;
    const auto pairs = static_cast<double>(std::max<std::int64_t>(errors.finite, 1));
    const double rootMeanSquare = std::sqrt(errors.squares / pairs);
    return {.largest = errors.largest,
            .largestAt = errors.largest > 0 ? TexelPlace{image, errors.largestAt.as<std::int64_t>(),
                                                         group.channels[errors.largestPair].own}
                                            : TexelPlace(),
            .meanAbsolute = errors.absolute / pairs,
            .rootMeanSquare = rootMeanSquare,
            .finitePairs = errors.finite,
            .peak = peak,
            .psnr = errors.squares == 0 ? HUGE_VAL : 20 * std::log10(peak / rootMeanSquare),
            .ssim = similarity.windows > 0
                        ? std::optional(similarity.sum / static_cast<double>(similarity.windows))
                        : std::nullopt,
            .differing = errors.differing,
            .texels = texels};
}

/// Adds the largest and the mean errors of other channels or datasets.
void addErrors(ErrorMeasures& all, const ErrorMeasures& other) {
    if (other.largest > all.largest)
        std::tie(all.largest, all.largestAt) = std::tie(other.largest, other.largestAt);
    if (other.finitePairs == 0) return;
    all.finitePairs += other.finitePairs;
    const double fraction = static_cast<double>(other.finitePairs) / static_cast<double>(all.finitePairs);
    all.meanAbsolute = std::lerp(all.meanAbsolute, other.meanAbsolute, fraction);
    all.rootMeanSquare =
        std::hypot(std::sqrt(1 - fraction) * all.rootMeanSquare, std::sqrt(fraction) * other.rootMeanSquare);
}

void takeMainMeasures(ErrorMeasures& all, const ErrorMeasures& main) {
    std::tie(all.peak, all.psnr, all.ssim, all.flip, all.dice) =
        std::tie(main.peak, main.psnr, main.ssim, main.flip, main.dice);
}

/// All that is summed over the images of a frame, or of all frames.
struct Tally {
    void add(const Tally& later) {
        errors.add(later.errors);
        texels += later.texels;
        if (later.flipSum) flipSum = flipSum.value_or(0) + *later.flipSum;
        if (later.overlap) overlap = overlap.value_or(Overlap()) + *later.overlap;
    }

    Comparison measures(const ChannelPairing& pairing, std::span<const double> peaks) const {
        Comparison result;
        for (std::size_t index = 0; const PairedGroup& group : pairing.groups) {
            result.groups.push_back(
                {measuresOf(errors.groups[index], group, peaks[index], texels), group.name});
            addErrors(result, result.groups[index++]);
        }
        GroupMeasures& main = result.groups.front();
        if (flipSum) main.flip = *flipSum / static_cast<double>(texels);
        if (overlap) main.dice = overlap->dice();
        takeMainMeasures(result, main);
        result.texels = texels;
        result.differing = pairing.unpaired.empty() ? errors.differing : texels;
        return result;
    }

    ImageErrors errors;
    std::int64_t texels = 0;
    std::optional<double> flipSum;
    std::optional<Overlap> overlap;
};

/// Leaves only the pairs of some of the compared dataset's channels. A group that has lost some is named by
/// the rest.
void keepChannels(ChannelPairing& pairing, const Dataset& own, const std::vector<int>& channels) {
    for (PairedGroup& group : pairing.groups) {
        const auto isUnwanted = [&](const ChannelPair& pair) {
            return std::ranges::count(channels, pair.own) == 0;
        };
        if (std::erase_if(group.channels, isUnwanted) == 0) continue;
        std::vector<std::string> names;
        names.reserve(group.channels.size());
        for (const ChannelPair& pair : group.channels) names.push_back(own.channelNames.at(pair.own));
        group.name = listOfNames(names);
    }
    std::erase_if(pairing.groups, [](const PairedGroup& group) { return group.channels.empty(); });
}

/// The image that counts the overlap of two masks, or null if the two are no masks.
SharedNode coverIfMasks(Engine& engine, const SharedNode& one, const SharedNode& reference,
                        std::span<const PairedGroup> groups, const Task& task) {
    if (groups.size() > 1 || groups.front().channels.size() > 1) return nullptr;
    const ChannelPair& pair = groups.front().channels.front();
    const auto areMasks = [&](DeviceContext& context, const Task& running) {
        return holdsObjects(context, ImageRequest(reference), pair.reference, running) &&
               holdsObjects(context, ImageRequest(one), pair.own, running);
    };
    return engine.call(areMasks, task) ? coverOf(one, reference, pair) : nullptr;
}

std::int64_t texelsIn(const Layout& layout) {
    std::int64_t texels = 0;
    for (std::int64_t level = 0; level < layout.levels; ++level)
        texels += layout.imageAt(level).size.product();
    return texels * layout.frames * layout.layers * layout.faces;
}

std::string mismatchByIndex(const Dataset& one, const Dataset& other, bool countsChannels) {
    const Layout& a = one.layout;
    const Layout& b = other.layout;
    for (std::int64_t level = 0; level < std::min(a.levels, b.levels); ++level)
        if (a.imageAt(level).size != b.imageAt(level).size)
            return fmt::format("{} is {} texels{} and {} is {}, so they cannot be compared.", one.name,
                               formatSize(a.imageAt(level).size),
                               level > 0 ? fmt::format(" in level {}", level) : "", other.name,
                               formatSize(b.imageAt(level).size));
    for (const auto& [noun, first, second] :
         {std::tuple("channel", a.image.channels, countsChannels ? b.image.channels : a.image.channels),
          {"frame", a.frames, b.frames == 1 ? a.frames : b.frames},
          {"layer", a.layers, b.layers},
          {"face", a.faces, b.faces},
          {"level", a.levels, b.levels}})
        if (first != second)
            return fmt::format("{} has {} {}{} and {} has {}, so they cannot be compared.", one.name, first,
                               noun, first == 1 ? "" : "s", other.name, second);
    return {};
}

const char* adviceOnMismatch(const Layout& one, const Layout& other) {
    if (one.image.size != other.image.size) return " The step regrid brings one onto the other's grid.";
    return one.levels != other.levels ? " Give --level 0 to compare their first levels." : "";
}

/// The relation that two pairs of grids have together is the least close of theirs.
GridRelation jointRelation(GridRelation one, GridRelation other) {
    if (one == GridRelation::Unknown) return other;
    return other == GridRelation::Unknown ? one : std::max(one, other);
}

/// Measures the paired channels of two nodes whose axes are in one order.
Comparison measure(Engine& engine, const SharedNode& one, const SharedNode& reference,
                   const ChannelPairing& pairing, const ComparisonOptions& options, const Task& task) {
    const std::vector<PairedGroup>& groups = pairing.groups;
    const std::vector<double> peaks = options.peak ? std::vector(groups.size(), *options.peak)
                                                   : defaultPeaks(engine, reference, groups, task);
    const FlipRange flipRange = options.flipRange.value_or(usualFlipRangeOf(*one, *reference));
    const SharedNode flip =
        options.wantsFlip ? flipMapOf(one, reference, groups.front().channels, flipRange) : nullptr;
    const SharedNode cover = coverIfMasks(engine, one, reference, groups, task);
    std::vector<SharedNode> nodes{one, reference, flip, cover};
    std::erase(nodes, nullptr);
    std::vector<Tally> frames(one->layout().frames);
    forEachImage(engine, nodes, task,
                 [&](DeviceContext& context, const Subresource& image, const Task& running) {
                     const ImageRequest own(one, image);
                     Tally tally{errorsBetween(context, own, own.imageOf(reference), groups, peaks,
                                               options.tolerance, running),
                                 own.shape().size.product()};
                     if (flip)
                         tally.flipSum = statistics(context, {flip, image}, 0, running).mean *
                                         static_cast<double>(tally.texels);
                     if (cover) tally.overlap = overlapIn(context, {cover, image}, running);
                     frames.at(image.frame).add(tally);
                 });
    Tally total;
    for (const Tally& frame : frames) total.add(frame);
    Comparison result = total.measures(pairing, peaks);
    for (const Tally& frame : frames)
        result.frames.push_back(static_cast<const ErrorMeasures&>(frame.measures(pairing, peaks)));
    std::tie(result.flipRange, result.flipMap) = std::tie(flipRange, flip);
    return result;
}

}  // namespace

void Comparison::add(const Comparison& other) {
    addErrors(*this, other);
    if (groups.empty()) {
        takeMainMeasures(*this, other);
        std::tie(frames, flipRange, flipMap) = std::tie(other.frames, other.flipRange, other.flipMap);
    } else if (frames.size() == other.frames.size()) {
        for (std::size_t frame = 0; frame < frames.size(); ++frame) {
            addErrors(frames[frame], other.frames[frame]);
            frames[frame].differing += other.frames[frame].differing;
            frames[frame].texels += other.frames[frame].texels;
        }
    }
    differing += other.differing;
    texels += other.texels;
    groups.insert(groups.end(), other.groups.begin(), other.groups.end());
    unpaired.insert(unpaired.end(), other.unpaired.begin(), other.unpaired.end());
    geometry = jointRelation(geometry, other.geometry);
}

std::string shapeMismatch(const Dataset& one, const Dataset& other) {
    return mismatchByIndex(one, reorderedLike(other, one), true);
}

Comparison comparisonWithNothing(const Dataset& dataset) {
    Comparison result;
    result.psnr = std::nan("");
    result.differing = result.texels = texelsIn(dataset.layout);
    result.unpaired = {dataset.name};
    return result;
}

Comparison compare(Engine& engine, const SharedNode& one, const SharedNode& reference,
                   const ComparisonOptions& options, const Task& task) {
    const Dataset& own = one->description();
    const SharedNode aligned = options.byIndex ? reference : reorderedLike(reference, own);
    std::optional<ChannelPairing> pairing = pairChannels(own, aligned->description());
    if (const std::string mismatch = mismatchByIndex(own, aligned->description(), !pairing);
        !mismatch.empty())
        throw Error(mismatch + adviceOnMismatch(own.layout, aligned->layout()));
    if (!options.channels.empty()) keepChannels(*pairing, own, options.channels);
    const std::vector<PairedGroup>& groups = pairing->groups;
    Comparison result =
        groups.empty() ? comparisonWithNothing(own) : measure(engine, one, aligned, *pairing, options, task);
    result.unpaired = pairing->unpaired;
    result.geometry = relationOf(own, reference->description());
    return result;
}

}  // namespace texelscope
