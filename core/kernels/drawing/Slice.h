#pragma once

#include "core/data/Values.h"
#include "core/data/geometry/UnevenAxes.h"
#include "core/kernels/Coding.h"
#include "core/kernels/drawing/Sampler.h"
#include "core/kernels/drawing/Span.h"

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
    /// The number of values in a pixel: 1 or 4.
    int lanes = 1;
    /// The number of dimensions of level 0. A small level still has edges along an axis that has shrunk to
    /// one texel.
    int dimensions = 1;
    /// A slab is `depth` grids of pixels, each a step of `through` beyond the last. Those of its samples that
    /// are outside the image, or NaN, do not count.
    RenderMode projection = RenderMode::Slice;
    int depth = 1;
    Float3 through;
    /// Whether a pixel outside the image gets `absentBits`, as that of a slab always does.
    bool marksOutside = false;
    /// Whether a pixel is one sample, however many texels it covers.
    bool isPointSampled = false;
    /// The map from even positions, which the corner and the steps are in, to the image's own.
    UnevenAxes uneven;

    bool operator==(const Slice&) const = default;
};

/// A NaN that no arithmetic makes.
inline constexpr std::uint32_t absentBits = 0x7fc0'ab5e;

/// The ways of drawing a slice that are compiled apart.
enum class SliceKind : std::uint8_t { Linear, Cubic, Slab };

/// How many samples a pixel averages along a step, so that a shrunken picture does not shimmer.
HOST_DEVICE inline int samplesAlong(const Float3& step) {
    constexpr float most = 4;
    const float texels = std::sqrt((step.x * step.x) + (step.y * step.y) + (step.z * step.z));
    return static_cast<int>(std::fmin(std::fmax(std::ceil(texels - 1e-3F), 1.0F), most));
}

/// The number of taps at which a spline on screen is cut off, which leaves it within 0.5% of the range.
inline constexpr int splineTapsOnScreen = 8;

/// A slice with what it needs of its image, ready for drawing.
struct SliceSampler {
    SliceSampler(const Slice& grid, const Index3& imageSize, const Rescale& imageRescale)
        : slice(grid), size(imageSize.as<int>()), rescale(imageRescale),
          across(grid.isPointSampled ? 1 : samplesAlong(grid.right)),
          down(grid.isPointSampled ? 1 : samplesAlong(grid.down)),
          low((grid.uneven.even(Real3()) - grid.corner.base.as<double>()).as<float>()),
          high((grid.uneven.even(imageSize.as<double>()) - grid.corner.base.as<double>()).as<float>()) {
        // The mean of nine samples or more smooths as much as a filter would, for a quarter of the fetches.
        if (across > 2 && down > 2) slice.sampler.interpolation = Interpolation::Nearest;
        slice.dimensions = std::max(slice.dimensions, dimensionsOf(size));
    }

    /// A slab or a shrunken slice would not show a spline's difference, and is drawn linearly.
    SliceKind kind() const {
        if (slice.projection != RenderMode::Slice) return SliceKind::Slab;
        return slice.sampler.interpolation == Interpolation::Cubic && across * down == 1 ? SliceKind::Cubic
                                                                                         : SliceKind::Linear;
    }

    /// `IsEven` promises even slices, and leaves the search through uneven ones out of the inner loop.
    template <SliceKind Kind, bool IsEven = false, class Texels>
    HOST_DEVICE float pixel(const Texels& texels, int lane, int column, int row) const {
        if (slice.channels[lane] < 0) return 0;
        const auto border = static_cast<float>(slice.sampler.borderOf(slice.channels[lane]));
        const auto valueAt = [&](const Int3& texel) { return rescale.toFloat(texels(texel)); };
        const auto sample = [&](const Float3& offset) {
            return sampleAt<(Kind == SliceKind::Cubic ? splineTapsOnScreen : 2)>(
                valueAt, size, slice.dimensions, slice.sampler, border,
                Position<float>{slice.corner.base,
                                IsEven || slice.uneven.isEven() ? offset : storedOffset(offset)});
        };
        const auto offsetOf = [&](float right, float below) {
            return slice.corner.offset + (slice.right * (static_cast<float>(column) + right)) +
                   (slice.down * (static_cast<float>(row) + below));
        };
        const auto centre = [](int index, int samples) {
            return (static_cast<float>(index) + 0.5F) / static_cast<float>(samples);
        };
        std::pair planes{0, 0};
        if (Kind == SliceKind::Slab || slice.marksOutside) planes = planesInside(offsetOf(0.5F, 0.5F));
        if (planes.first > planes.second) return sameBits<float>(std::uint32_t{absentBits});
        const float fraction = 1 / static_cast<float>(across * down);
        float mean = 0;
        for (int j = 0; j < down; ++j)
            for (int i = 0; i < across; ++i) {
                const Float3 offset = offsetOf(centre(i, across), centre(j, down));
                if constexpr (Kind == SliceKind::Slab)
                    mean += fraction * project(sample, offset, planes.first, planes.second);
                else
                    mean += fraction * sample(offset);
            }
        return mean;
    }

    HOST_DEVICE Float3 storedOffset(Float3 offset) const {
        UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const auto base = static_cast<float>(slice.corner.base[axis]);
            if (slice.uneven.counts[axis] > 0)
                offset[axis] = slice.uneven.stored(axis, base + offset[axis]) - base;
        }
        return offset;
    }

    /// The first and the last of the grids in which a pixel is inside the image.
    HOST_DEVICE std::pair<int, int> planesInside(const Float3& offset) const {
        const Span span(offset, slice.through, low, high);
        const float first = std::max(span.enter, 0.0F);
        const float last = std::min(span.leave, static_cast<float>(slice.depth - 1));
        if (last < first) return {1, 0};
        return {static_cast<int>(std::ceil(first)), static_cast<int>(last)};
    }

    template <class Sample>
    HOST_DEVICE float project(const Sample& sample, const Float3& offset, int first, int last) const {
        const float sign = slice.projection == RenderMode::Minimum ? -1 : 1;
        float best = -std::numeric_limits<float>::infinity();
        double sum = 0;
        int count = 0;
        for (int plane = first; plane <= last; ++plane) {
            const float value = sample(offset + (slice.through * static_cast<float>(plane)));
            if (std::isnan(value)) continue;
            best = std::max(best, sign * value);
            sum += value;
            ++count;
        }
        return slice.projection == RenderMode::Mean || count == 0 ? static_cast<float>(sum / count)
                                                                  : sign * best;
    }

    Slice slice;
    Int3 size;
    Rescale rescale;
    int across;
    int down;
    /// The image's box, as offsets from the base of the slice's corner.
    Float3 low;
    Float3 high;
};

}  // namespace texelscope
