#pragma once

#include "core/data/Values.h"
#include "core/kernels/Sampler.h"

namespace texelscope {

/// A grid of pixels laid through an image. Drawing it gives values, which a shader then colours.
struct Slice {
    /// Where the top left corner of the first pixel is.
    Position<float> corner;
    /// The steps from one pixel to the next, in texels.
    Float3 right;
    Float3 down;
    int width = 0;
    int height = 0;
    Sampler sampler;
    /// The image's channel for each of a pixel's `lanes`, or -1 for a lane of zeros.
    std::array<int, 4> channels{};
    /// 1 or 4.
    int lanes = 1;
    /// Those of level 0. A small level still has edges along an axis that has shrunk to one texel.
    int dimensions = 1;

    bool operator==(const Slice&) const = default;
};

/// How many samples a pixel averages along a step, so that a shrunken picture does not shimmer.
HOST_DEVICE inline int samplesAlong(const Float3& step) {
    constexpr float most = 4;
    const float texels = std::sqrt((step.x * step.x) + (step.y * step.y) + (step.z * step.z));
    return static_cast<int>(std::fmin(std::fmax(std::ceil(texels - 1e-3F), 1.0F), most));
}

/// A spline on screen is cut off here, which leaves it within 0.5% of the range.
inline constexpr int splineTapsOnScreen = 8;

/// A slice with what it needs of its image, ready for drawing.
struct SliceSampler {
    SliceSampler(const Slice& grid, const Index3& imageSize, const Rescale& imageRescale)
        : slice(grid), size(imageSize.as<int>()), rescale(imageRescale), across(samplesAlong(grid.right)),
          down(samplesAlong(grid.down)) {
        // The mean of nine samples or more smooths as much as a filter would, for a quarter of the fetches.
        if (across > 2 && down > 2) slice.sampler.interpolation = Interpolation::Nearest;
        slice.dimensions = std::max(slice.dimensions, dimensionsOf(size));
    }

    /// A shrunken slice would not show the difference, and is drawn linearly.
    bool isCubic() const { return slice.sampler.interpolation == Interpolation::Cubic && across * down == 1; }

    /// `MostTaps` is 2 unless it is cubic.
    template <int MostTaps, class Texels>
    HOST_DEVICE float pixel(const Texels& texels, int lane, int column, int row) const {
        if (slice.channels[lane] < 0) return 0;
        const auto border = static_cast<float>(slice.sampler.borderOf(slice.channels[lane]));
        const auto valueAt = [&](const Int3& texel) { return rescale.toFloat(texels(texel)); };
        const auto centre = [](int pixel, int sample, int samples) {
            return static_cast<float>(pixel) +
                   ((static_cast<float>(sample) + 0.5F) / static_cast<float>(samples));
        };
        const float share = 1 / static_cast<float>(across * down);
        float mean = 0;
        for (int j = 0; j < down; ++j)
            for (int i = 0; i < across; ++i) {
                const Float3 offset = slice.corner.offset + (slice.right * centre(column, i, across)) +
                                      (slice.down * centre(row, j, down));
                mean += share * sampleAt<MostTaps>(valueAt, size, slice.dimensions, slice.sampler, border,
                                                   Position<float>{slice.corner.base, offset});
            }
        return mean;
    }

    Slice slice;
    Int3 size;
    Rescale rescale;
    int across;
    int down;
};

}  // namespace texelscope
