#pragma once

#include "core/engine/NonFinite.h"

namespace texelscope {

struct ComparisonOptions {
    double tolerance = 0;
    /// For PSNR and SSIM. By default the range of the first dataset's integer type, or else of its finite
    /// values.
    std::optional<double> peak;
};

struct Comparison {
    /// Infinite where a NaN or an infinity is on one side only.
    double largest = 0;
    TexelPlace largestAt;
    /// These cover the pairs of finite values.
    double meanAbsolute = 0;
    double rootMeanSquare = 0;
    double peak = 0;
    double psnr = 0;
    /// Nothing if no image is as large as its window of 7 texels.
    std::optional<double> ssim;
    /// The texels in which any channel differs by more than the tolerance.
    std::int64_t differing = 0;
    std::int64_t texels = 0;
};

/// Why two datasets cannot be compared. Empty if they can.
std::string shapeMismatch(const Dataset& one, const Dataset& other);

/// Compares every image, in double precision, on the host's cores. Throws Error if the shapes differ.
Comparison compare(const Dataset& one, const Dataset& other, const ComparisonOptions& options,
                   const Task& task);

}  // namespace texelscope
