#include "core/engine/analysis/Comparison.h"
#include "core/base/Errors.h"
#include "core/base/Text.h"
#include "core/engine/analysis/ImageErrors.h"
#include "core/engine/analysis/Statistics.h"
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
                const ImageRequest request(node, image);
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
          {"frame", a.frames, b.frames},
          {"layer", a.layers, b.layers},
          {"face", a.faces, b.faces},
          {"level", a.levels, b.levels}})
        if (first != second)
            return fmt::format("{} has {} {}{} and {} has {}, so they cannot be compared.", one.name, first,
                               noun, first == 1 ? "" : "s", other.name, second);
    return {};
}

/// The relation that two pairs of grids have together is the least close of theirs.
GridRelation jointRelation(GridRelation one, GridRelation other) {
    if (one == GridRelation::Unknown) return other;
    return other == GridRelation::Unknown ? one : std::max(one, other);
}

}  // namespace

void Comparison::add(const Comparison& other) {
    addErrors(*this, other);
    if (groups.empty()) std::tie(peak, psnr, ssim) = std::tie(other.peak, other.psnr, other.ssim);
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
    const std::optional<ChannelPairing> pairing = pairChannels(own, aligned->description());
    if (const std::string mismatch = mismatchByIndex(own, aligned->description(), !pairing);
        !mismatch.empty())
        throw Error(mismatch);
    Comparison result = comparisonWithNothing(own);
    result.unpaired = pairing->unpaired;
    result.geometry = relationOf(own, reference->description());
    const std::vector<PairedGroup>& groups = pairing->groups;
    if (groups.empty()) return result;

    const std::vector<double> peaks = options.peak ? std::vector(groups.size(), *options.peak)
                                                   : defaultPeaks(engine, reference, groups, task);
    ImageErrors sums;
    forEachImage(engine, {one, aligned}, task,
                 [&](DeviceContext& context, const Subresource& image, const Task& running) {
                     sums.add(errorsBetween(context, {one, image}, {aligned, image}, groups, peaks,
                                            options.tolerance, running));
                 });
    for (std::size_t group = 0; group < groups.size(); ++group) {
        result.groups.push_back(
            {measuresOf(sums.groups[group], groups[group], peaks[group], result.texels), groups[group].name});
        addErrors(result, result.groups.back());
    }
    const GroupMeasures& main = result.groups.front();
    std::tie(result.peak, result.psnr, result.ssim) = std::tie(main.peak, main.psnr, main.ssim);
    if (result.unpaired.empty()) result.differing = sums.differing;
    return result;
}

}  // namespace texelscope
