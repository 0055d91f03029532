#pragma once

#include "core/data/geometry/Alignment.h"
#include "core/engine/Engine.h"
#include "core/engine/analysis/NonFinite.h"
#include "core/engine/analysis/comparison/FlipMap.h"

namespace texelscope {

struct ComparisonOptions {
    double tolerance = 0;
    /// The peak value for PSNR and SSIM. By default each group's own in the reference: the range of the type
    /// for an integer picture or texture, and otherwise that of its finite values.
    std::optional<double> peak;
    /// Whether equal indices are compared, wherever the files put them in the world.
    bool byIndex = false;
    /// The only channels to measure, of the compared dataset. Without any, all are measured.
    std::vector<int> channels;
    /// Whether to find FLIP's error of the main group, and in which range if not the usual one.
    bool wantsFlip = false;
    std::optional<FlipRange> flipRange;

    bool operator==(const ComparisonOptions&) const = default;
};

/// How far some channels are from those of a reference.
struct ErrorMeasures {
    /// The fraction of the texels that differ.
    double share() const {
        return texels > 0 ? static_cast<double>(differing) / static_cast<double>(texels) : 0;
    }

    /// The largest error, which is infinite where a NaN or an infinity is on one side only.
    double largest = 0;
    /// The position of the largest error, in the indices of the compared dataset and not of the reference.
    TexelPlace largestAt;
    /// The mean errors, over the pairs of finite values.
    double meanAbsolute = 0;
    double rootMeanSquare = 0;
    std::int64_t finitePairs = 0;
    double peak = 0;
    double psnr = 0;
    /// The structural similarity, or nothing if no image is as large as its window of 7 texels.
    std::optional<double> ssim;
    /// The texels in which any channel differs by more than the tolerance.
    std::int64_t differing = 0;
    std::int64_t texels = 0;
    /// The mean of FLIP's error, if that was asked for.
    std::optional<double> flip;
    /// Dice's coefficient of what is not 0, if both sides are masks or labels.
    std::optional<double> dice;
};

struct GroupMeasures : ErrorMeasures {
    std::string name;
};

/// The result of comparing two datasets. The inherited measures cover all channels, but the peak, PSNR,
/// SSIM, FLIP and Dice are those of the main group.
struct Comparison : ErrorMeasures {
    /// Adds the measures of another pair of datasets.
    void add(const Comparison& other);

    /// The measures of each group, with the main group first.
    std::vector<GroupMeasures> groups;
    /// The channels that only one side has. With any, every texel differs.
    std::vector<std::string> unpaired;
    GridRelation geometry = GridRelation::Unknown;
    /// The measures of each frame, in the manner of the inherited ones.
    std::vector<ErrorMeasures> frames;
    /// The range in which FLIP was found, and its map.
    FlipRange flipRange = FlipRange::Ldr;
    SharedNode flipMap;
};

/// Why two datasets cannot be shown against each other, channel by channel, once they are paired by position.
/// Empty if they can.
std::string shapeMismatch(const Dataset& one, const Dataset& other);

/// Compares every image with the reference's, in double precision, on the back end. Texels pair by
/// position, and channels by name. A reference of one frame serves every frame. Throws Error if the shapes
/// differ.
Comparison compare(Engine& engine, const SharedNode& one, const SharedNode& reference,
                   const ComparisonOptions& options, const Task& task);
/// The comparison of a dataset that has no partner.
Comparison comparisonWithNothing(const Dataset& dataset);

}  // namespace texelscope
