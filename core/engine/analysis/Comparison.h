#pragma once

#include "core/data/geometry/Alignment.h"
#include "core/engine/analysis/NonFinite.h"

namespace texelscope {

struct ComparisonOptions {
    double tolerance = 0;
    /// For PSNR and SSIM. By default each group's own in the reference: the range of the type for an integer
    /// picture or texture, and otherwise that of its finite values.
    std::optional<double> peak;
    /// Equal indices are compared, wherever the files put them in the world.
    bool byIndex = false;
};

/// How far some channels are from those of a reference.
struct ErrorMeasures {
    /// Infinite where a NaN or an infinity is on one side only.
    double largest = 0;
    /// In the indices of the dataset that is compared, and not of the reference.
    TexelPlace largestAt;
    /// These cover the pairs of finite values.
    double meanAbsolute = 0;
    double rootMeanSquare = 0;
    std::int64_t finitePairs = 0;
    double peak = 0;
    double psnr = 0;
    /// Nothing if no image is as large as its window of 7 texels.
    std::optional<double> ssim;
    /// The texels in which any channel differs by more than the tolerance.
    std::int64_t differing = 0;
    std::int64_t texels = 0;
};

struct GroupMeasures : ErrorMeasures {
    std::string name;
};

/// Its own measures cover all channels, but its peak, PSNR and SSIM are those of the main group.
struct Comparison : ErrorMeasures {
    /// Adds the measures of another pair of datasets.
    void add(const Comparison& other);

    /// The main group is first.
    std::vector<GroupMeasures> groups;
    /// The channels that only one side has. With any, every texel differs.
    std::vector<std::string> unpaired;
    GridRelation geometry = GridRelation::Unknown;
};

/// Why two datasets cannot be shown against each other, channel by channel, once they are paired by position.
/// Empty if they can.
std::string shapeMismatch(const Dataset& one, const Dataset& other);

/// Compares every image with the reference's, in double precision, on the host's cores. Texels pair by
/// position, and channels by name. Throws Error if the shapes differ.
Comparison compare(const Dataset& one, const Dataset& reference, const ComparisonOptions& options,
                   const Task& task);
/// The comparison of a dataset that has no partner.
Comparison comparisonWithNothing(const Dataset& dataset);

}  // namespace texelscope
