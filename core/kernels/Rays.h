#pragma once

#include "core/data/geometry/Affine.h"
#include "core/data/geometry/UnevenAxes.h"
#include "core/kernels/Span.h"

// What a picture of a volume is made from. Positions are in texels, where texel i has its centre at i + 0.5.

namespace texelscope {

struct alignas(16) Rgba {
    constexpr Rgba operator+(const Rgba& other) const {
        return {red + other.red, green + other.green, blue + other.blue, alpha + other.alpha};
    }
    constexpr Rgba operator-(const Rgba& other) const { return *this + (other * -1); }
    constexpr Rgba operator*(float by) const { return {red * by, green * by, blue * by, alpha * by}; }
    constexpr bool operator==(const Rgba&) const = default;

    float red = 0;
    float green = 0;
    float blue = 0;
    float alpha = 0;
};

/// A ray goes in strides of eight samples. Before each it looks up the extremes of the macrocell around the
/// stride's middle, which take in a margin that holds all that the stride reads.
inline constexpr float rayStep = 0.5F;
inline constexpr int strideSamples = 8;
inline constexpr int macrocellSide = 8;
inline constexpr int macrocellMargin = 3;

/// The number of macrocells along each axis. No count is under two, so that the macrocells are stored as a
/// volume.
constexpr Index3 macrocellCountsFor(const Index3& size) {
    Index3 counts;
    for (int axis = 0; axis < 3; ++axis)
        counts[axis] = (size[axis] / macrocellSide) + (size[axis] < macrocellSide ? 2 : 1);
    return counts;
}

/// How one channel's values become light.
struct RayLayer {
    static constexpr int cells = 256;

    /// Converts between values and the cells of a table.
    struct Scale {
        constexpr float operator()(float value) const { return (value - low) * cellsPerUnit; }
        bool operator==(const Scale&) const = default;

        float low = 0;
        float cellsPerUnit = 1;
    };

    bool operator==(const RayLayer&) const = default;

    int channel = 0;
    /// The display range, for planes and projections.
    Scale range;
    Scale projected;
    std::array<Rgba, cells> colours{};
    /// The transfer function's table, for compositing. It holds the running sums of each cell's extinction,
    /// in alpha, and of its colour times that. The first and the last cell go on for ever. Nothing below
    /// `firstVisible` can be seen.
    Scale transfer;
    std::array<Rgba, cells + 1> sums{};
    float firstVisible = 0;
    /// A gradient of this much for each texel is lit half as a surface, and half as a haze.
    float steepness = 1;
    /// The value at which an isosurface lies.
    float surface = 0;
    Rgba surfaceColour;
};

/// The points whose product with `normal` is `distance`.
struct Plane {
    bool operator==(const Plane&) const = default;

    Float3 normal;
    float distance = 0;
};

/// The lines of sight. The eye's x goes to the right, its y down and its z away, in the unit of length that
/// extinction is given for. The rays pass through its plane z = 0.
struct Rays {
    static constexpr int mostLayers = 8;

    bool operator==(const Rays&) const = default;

    int width = 0;
    int height = 0;
    Affine<float> pixelToEye;
    Affine<float> eyeToTexel;
    /// One over the eye's distance from that plane, or 0 for parallel rays.
    float convergence = 0;
    /// The box that is drawn.
    Float3 low;
    Float3 high;
    RenderMode mode = RenderMode::Composite;
    /// Slices that stand in the volume.
    std::array<Plane, 3> planes{};
    int planeCount = 0;
    /// Whether each pixel holds, in place of a colour, the position of what it shows, with an alpha of 0 if
    /// that is nothing.
    bool findsHits = false;
    /// The map from even positions, which the rays, the box and the planes are in, to the image's own.
    UnevenAxes uneven;
    /// Whether a stride may pass more texels than a macrocell's margin holds, so that no macrocell can be
    /// skipped.
    bool outrunsMacrocells = false;
};

}  // namespace texelscope
