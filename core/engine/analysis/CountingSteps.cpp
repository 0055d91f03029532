#include "core/engine/analysis/CountingSteps.h"
#include "core/engine/analysis/ObjectTable.h"
#include "core/engine/graph/Graph.h"
#include <fmt/format.h>
#include <numbers>

namespace texelscope {
namespace {

using Texts = std::vector<std::string>;

Texts operator+(Texts texts, const Texts& more) {
    texts.insert(texts.end(), more.begin(), more.end());
    return texts;
}

/// Tries steps on an image.
struct Trial {
    SharedNode resultOf(const Texts& texts) const {
        Graph graph(image.node);
        for (const std::string& text : texts) graph.append(Step::parse(text));
        return graph.result();
    }
    bool fits(const Texts& texts) const {
        return !failureOf([&] { context.budget().require(image.imageOf(resultOf(texts)), {}); });
    }
    /// The pieces of a mask, with the values of a step after it.
    ObjectTable piecesOf(const Texts& mask, const Texts& values = {}) const {
        return ObjectTable::of(context,
                               MeasuredImages::of(resultOf(mask + Texts{"label"}),
                                                  values.empty() ? nullptr : resultOf(mask + values),
                                                  image.subresource),
                               task);
    }

    DeviceContext& context;
    const ImageRequest& image;
    const Task& task;
};

double finestSpacingOf(const Dataset& dataset) {
    double finest = dataset.geometry.spacing.x;
    for (int axis = 1; axis < 3; ++axis)
        if (dataset.layout.image.size[axis] > 1) finest = std::min(finest, dataset.geometry.spacing[axis]);
    return finest;
}

/// A Gaussian of the same width in the world along every axis.
std::string gaussianFor(const Dataset& dataset, double sigma) {
    constexpr double widest = 10;
    const auto along = [&](int axis) {
        return toRoundedText(
            std::min(sigma / dataset.geometry.spacing[dataset.layout.image.size[axis] > 1 ? axis : 0],
                     widest),
            2);
    };
    return fmt::format("gaussian:sigma={}x{}x{}", along(0), along(1), along(2));
}

Texts oneChannelOf(const Dataset& dataset, std::optional<int> channel) {
    const std::int64_t channels = dataset.layout.image.channels;
    if (channels == 1) return {};
    if (!channel && channels >= 3) return {"calc:expr=(v[0]+v[1]+v[2])/3"};
    return {fmt::format("channel:index={}", channel.value_or(0))};
}

/// The background is the side of the level that has the largest piece, unless that side is the smaller one.
std::string thresholdFor(const Trial& trial, const Texts& smoothed) {
    const Texts sides{"threshold:method=otsu", "threshold:method=otsu,keep=below"};
    const auto largestOf = [](const ObjectTable& pieces) {
        std::int64_t largest = 0;
        for (std::size_t row = 0; row < pieces.rows(); ++row)
            largest = std::max(largest, pieces.countOf(row));
        return largest;
    };
    const ObjectTable bright = trial.piecesOf(smoothed + Texts{sides[0]});
    const bool isGround = 2 * bright.totalVolume() > bright.imageVolume() &&
                          largestOf(bright) > largestOf(trial.piecesOf(smoothed + Texts{sides[1]}));
    return sides[isGround ? 1 : 0];
}

/// The radius of the largest ball in a typical piece of a mask. A piece weighs as the square of that, so that
/// specks of noise do not outvote the objects, nor one clump all the others.
double typicalRadiusOf(const ObjectTable& pieces, double least) {
    std::vector<double> radii(pieces.rows());
    double total = 0;
    for (std::size_t row = 0; row < radii.size(); ++row)
        total += std::pow(radii[row] = pieces.valuesOf(row, 0).maximum, 2);
    std::ranges::sort(radii);
    for (double sum = 0; const double radius : radii) {
        sum += radius * radius;
        if (sum >= total / 2) return std::max(radius, least);
    }
    return least;
}

/// A step that removes a glow across the field, if a threshold would otherwise cut the image in two instead
/// of finding the objects. Nothing for an even background.
Texts flatteningFor(const Trial& trial, const Texts& picked, const std::string& gaussian) {
    constexpr std::size_t fewestObjects = 5;
    const Dataset& dataset = trial.image.described();
    const Real3& spacing = dataset.geometry.spacing;
    const Real3 extent = dataset.layout.image.size.as<double>() * spacing;
    const double width = std::max(extent.x, extent.y);
    const auto piecesAfter = [&](const Texts& before) {
        return trial.piecesOf(picked + before + Texts{gaussian, "threshold:method=otsu"}, {"distance"});
    };
    if (typicalRadiusOf(piecesAfter({}), 0) < width / 4) return {};
    const auto along = [&](int axis) {
        return std::lround(std::clamp(width / 5 / spacing[axis], 1.0, 1025.0)) | 1;
    };
    const Texts tophat{fmt::format("tophat:size={}x{}x{}", along(0), along(1), along(2))};
    // One large object, and no glow, would leave only noise.
    const ObjectTable pieces = piecesAfter(tophat);
    const double radius = typicalRadiusOf(pieces, 0);
    return pieces.rows() >= fewestObjects && radius > 4 * finestSpacingOf(dataset) && radius < width / 4
               ? tophat
               : Texts();
}

}  // namespace

Steps countingStepsFor(DeviceContext& context, const ImageRequest& image, std::optional<int> channel,
                       const Task& task) {
    const Trial trial{context, image, task};
    const Dataset& dataset = image.described();
    const double finest = finestSpacingOf(dataset);
    const bool isQuantity = dataset.kind == ValueKind::Quantity;
    const std::string gaussian = gaussianFor(dataset, finest);
    Texts picked = oneChannelOf(dataset, channel);
    // Splitting cannot be streamed, and neither can the trial.
    const bool splits =
        trial.fits(picked + (isQuantity ? Texts{gaussian, "threshold", "split"} : Texts{"split"}));
    if (isQuantity && splits) picked = picked + flatteningFor(trial, picked, gaussian);
    const Texts lightly = picked + Texts{gaussian};
    const std::string threshold =
        isQuantity && splits ? thresholdFor(trial, lightly) : "threshold:method=otsu";
    const double radius =
        splits
            ? typicalRadiusOf(trial.piecesOf(isQuantity ? lightly + Texts{threshold} : picked, {"distance"}),
                              2 * finest)
            : 4 * finest;

    // An object of half the typical radius is still kept.
    double least = dataset.layout.image.size.z > 1 ? 4 * std::numbers::pi / 3 : std::numbers::pi;
    for (int axis = 0; axis < 3; ++axis)
        if (dataset.layout.image.size[axis] > 1)
            least *= std::max(radius / 2 / dataset.geometry.spacing[axis], 0.5);
    const Texts texts =
        picked +
        (isQuantity ? Texts{gaussianFor(dataset, std::max(radius / 8, finest)), threshold} : Texts()) +
        Texts{splits ? fmt::format("split:height={},ties=joined",
                                   toRoundedText(std::max(radius / 10, finest / 2), 2))
                     : "label",
              fmt::format("objects:min={}", std::ceil(least))};
    Steps steps;
    for (const std::string& text : texts) steps.push_back(Step::parse(text));
    return steps;
}

}  // namespace texelscope
