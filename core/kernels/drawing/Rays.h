#pragma once

#include "core/data/geometry/Affine.h"
#include "core/data/geometry/UnevenAxes.h"
#include "core/kernels/drawing/Span.h"

// What a picture of volumes is made from. The eye's x goes to the right, its y down and its z away, in the
// unit of length that extinction is given for. In a layer's texels, texel i has its centre at i + 0.5.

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

/// Where a layer's image lies.
struct RayGrid {
    bool operator==(const RayGrid&) const = default;

    /// Rays go through even positions, from 0 to `size`.
    Affine<float> eyeToTexel;
    Float3 size;
    /// The map from even positions to the image's own.
    UnevenAxes uneven;
    /// Whether a stride may pass more texels than a macrocell's margin holds, so that nothing can be skipped.
    bool outrunsMacrocells = false;
};

/// How one channel of an image becomes light: as a volume, or as the surfaces of objects.
struct RayLayer {
    static constexpr int cells = 256;

    enum class Kind : std::uint8_t {
        Volume,
        /// Objects that have the colours of their labels.
        Labels,
        /// Objects whose values are looked up in `colours`.
        MappedObjects
    };

    /// Converts between values and the cells of a table.
    struct Scale {
        constexpr float operator()(float value) const { return (value - low) * cellsPerUnit; }
        bool operator==(const Scale&) const = default;

        float low = 0;
        float cellsPerUnit = 1;
    };

    bool operator==(const RayLayer&) const = default;

    int channel = 0;
    Kind kind = Kind::Volume;
    /// The most light that the whole of a volume stops along a ray, or that one surface does.
    float opacity = 1;
    /// Whether the layer is a further channel of the volume before it. Where they overlap, their light is
    /// added.
    bool joinsPrevious = false;
    /// Whether the layer shines without hiding the others.
    bool addsLight = false;
    bool isClipped = true;
    /// Whether a value of 0 is no object. NaN never is one.
    bool zeroIsEmpty = true;
    /// Whether a volume is lit by the light that gets through it, and not by its gradient.
    bool isSmoke = false;
    /// The ranges of `colours` for planes and objects, and for projections. The colours are multiplied by
    /// their alpha.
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
    /// The value at which an isosurface lies, and whether the low values are its inside.
    float surface = 0;
    bool lowIsInside = false;
    Rgba surfaceColour;
};

/// The points whose product with `normal` is `distance`, in the eye's space.
struct RayPlane {
    bool operator==(const RayPlane&) const = default;

    Float3 normal;
    float distance = 0;
};

/// The four floats of a pixel.
enum class RayOutput : std::uint8_t {
    /// A colour that is multiplied by its alpha.
    Colours,
    /// The point that the pixel shows, in the eye's space, and then 1. All are 0 if it shows nothing.
    Hits,
    /// The eye's z at which matter begins to hide what lies behind it, hides half, and hides all. The fourth
    /// is
    /// the fraction that it hides in the end.
    Depths
};

/// The lines of sight, which pass through the eye's plane z = 0.
struct Rays {
    static constexpr int mostLayers = 32;

    bool operator==(const Rays&) const = default;

    int width = 0;
    int height = 0;
    Affine<float> pixelToEye;
    /// One over the eye's distance from that plane, or 0 for parallel rays.
    float convergence = 0;
    /// The box that is drawn, in a space of its own.
    bool crops = false;
    Affine<float> eyeToCrop;
    Float3 cropLow;
    Float3 cropHigh;
    /// The clipping plane, whose normal points to the side that is kept.
    bool clips = false;
    RayPlane clip;
    RenderMode mode = RenderMode::Composite;
    /// Slices that stand in the volumes.
    std::array<RayPlane, 3> planes{};
    int planeCount = 0;
    /// How many rays go from each lit point to the lamp, and as many to its surroundings.
    int shadowRays = 0;
    RayOutput output = RayOutput::Colours;
};

}  // namespace texelscope
