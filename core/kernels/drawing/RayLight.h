#pragma once

#include "core/kernels/drawing/RayWalk.h"

// How values along a ray become colours, and how those are lit.

namespace texelscope {

/// A colour that is multiplied by its alpha, with the point that gives most of it.
struct Sight {
    Rgba colour;
    /// The point's distance along the line of sight, and its normal in the eye's space.
    float distance = 0;
    Float3 normal{0, 0, -1};
};

/// Lays one colour over another. Both are multiplied by their alpha.
constexpr Rgba inFrontOf(const Rgba& front, const Rgba& back) {
    return front + (back * (1 - front.alpha));
}

ALWAYS_INLINE Rgba colourOf(const RayLayer& layer, float cell) {
    return layer.colours[cell > 0 ? static_cast<int>(std::min(cell, RayLayer::cells - 1.0F)) : 0];
}

/// The transfer function's mean over the values between two. With it, a thin shell counts wherever between
/// two samples it lies (Engel, Kraus and Ertl, 2001).
ALWAYS_INLINE Rgba transferBetween(const RayLayer& layer, float low, float high) {
    constexpr float far = 1e4F;
    const auto cellOf = [&](float value) { return std::min(std::max(layer.transfer(value), -far), far); };
    const auto sumUpTo = [&](float cell) {
        const auto whole = static_cast<int>(std::min(std::max(cell, 0.0F), RayLayer::cells - 1.0F));
        const Rgba before = layer.sums[whole];
        return before + ((layer.sums[whole + 1] - before) * (cell - static_cast<float>(whole)));
    };
    const float from = cellOf(low) - 0.25F;
    const float to = cellOf(high) + 0.25F;
    return (sumUpTo(to) - sumUpTo(from)) * (1 / (to - from));
}

/// The mean extinction between two samples in alpha, and the colour times that. NaN is empty space.
ALWAYS_INLINE Rgba matterBetween(const RayLayer& layer, float firstVisible, float first, float last) {
    const bool rises = first < last;
    const float low = rises ? first : last;
    const float high = rises ? last : first;
    return high >= firstVisible && low <= high ? transferBetween(layer, low, high) : Rgba();
}

ALWAYS_INLINE bool isClear(const RayLayer& layer, float firstVisible, const Extremes& macrocell) {
    return macrocell.high < firstVisible || macrocell.low > macrocell.high ||
           transferBetween(layer, macrocell.low, macrocell.high).alpha <= 0;
}

/// The factor for the light of a piece of a volume, of which `transmitted` has come through the pieces before
/// it. With this factor the whole volume stops no more light than its opacity says.
ALWAYS_INLINE float fadingOf(const RayLayer& layer, float transmitted) {
    const float left = layer.opacity * transmitted;
    return layer.addsLight ? left : left / std::max(1 - layer.opacity + left, 1e-20F);
}

constexpr Float3 towardsLamp() {
    return {-0.45F, -0.6F, -0.66F};
}

/// The Blinn-Phong model, for a lamp above and to the left of the eye, and a weaker one at the eye.
struct Lighting {
    static ALWAYS_INLINE float fromLamp(const Float3& normal) {
        return 0.6F * std::max(normal.dot(towardsLamp()), 0.0F);
    }
    static ALWAYS_INLINE float fromAround(const Float3& normal) { return 0.18F - (0.32F * normal.z); }

    /// The lighting for a gradient in the eye's space. `firmness` goes from a haze, which is lit evenly, to a
    /// surface.
    static ALWAYS_INLINE Lighting of(const Float3& gradient, float firmness) {
        constexpr Float3 halfway{-0.247F, -0.329F, -0.911F};
        Lighting lighting;
        const float squared = gradient.dot(gradient);
        if (squared > 0 && squared < Span::endless) {
            const Float3 normal = gradient * ((gradient.z > 0 ? -1.0F : 1.0F) / std::sqrt(squared));
            lighting.diffuse += firmness * (fromLamp(normal) + fromAround(normal) - lighting.diffuse);
            float gloss = normal.dot(halfway);
            UNROLL
            for (int squaring = 0; squaring < 5; ++squaring) gloss *= gloss;
            lighting.gloss = 0.2F * firmness * gloss;
            lighting.normal = normal;
        }
        return lighting;
    }

    constexpr Rgba operator()(const Rgba& colour) const {
        const float white = gloss * colour.alpha;
        return {(colour.red * diffuse) + white, (colour.green * diffuse) + white,
                (colour.blue * diffuse) + white, colour.alpha};
    }

    float diffuse = 0.8F;
    float gloss = 0;
    Float3 normal{0, 0, -1};
};

template <class Volume>
ALWAYS_INLINE Float3 gradientAt(const Volume& volume, const Float3& at) {
    const Samples around = volume.template sample<6>([&](int index) {
        const float step = index % 2 == 0 ? 1 : -1;
        return at + (axisVector(index / 2) * step);
    });
    return Float3{around[0] - around[1], around[2] - around[3], around[4] - around[5]} * 0.5F;
}

/// Improves a central difference by the eight diagonal neighbours. The errors of the two nearly cancel at
/// this weight, and would otherwise show as rings on a smooth surface.
template <class Volume>
ALWAYS_INLINE Float3 smoothedGradientAt(const Volume& volume, const Float3& at, const Float3& central) {
    constexpr float weight = 0.4F;
    const auto cornerOf = [](int index) {
        return (Int3{index % 2, index / 2 % 2, index / 4}.as<float>() * 2) - Float3{1, 1, 1};
    };
    const Samples corners = volume.template sample<8>([&](int index) { return at + cornerOf(index); });
    Float3 sum;
    UNROLL
    for (int index = 0; index < 8; ++index) sum = sum + (cornerOf(index) * corners[index]);
    return (central * (1 - weight)) + (sum * (weight / 8));
}

/// Lights smoke by what gets through it from the lamp, which is estimated from samples at growing distances.
template <class Volume>
ALWAYS_INLINE Lighting smokeLightingAt(const Volume& volume, const RayLayer& layer, const Float3& at) {
    constexpr float firstStep = 0.4F;
    const Float3 step = volume.grid.eyeToTexel.step(towardsLamp()) * firstStep;
    const Samples values = volume.template sample<strideSamples>(
        [&](int index) { return at + (step * static_cast<float>((index + 1) * (index + 1))); });
    float sum = 0;
    UNROLL
    for (int index = 0; index < strideSamples; ++index)
        if (values[index] > layer.firstVisible) sum += values[index] * static_cast<float>(2 * (index + 1));
    constexpr float steps = strideSamples * (strideSamples + 1);
    const float depth = transferBetween(layer, sum / steps, sum / steps).alpha * steps * firstStep;
    return {.diffuse = 0.25F + (0.8F * std::exp(-depth))};
}

/// Lights the matter at a point, of which `weight` reaches the eye.
template <class Volume>
ALWAYS_INLINE Lighting matterLightingAt(const Volume& volume, const RayLayer& layer, const Float3& at,
                                        float weight) {
    if (layer.isSmoke) return smokeLightingAt(volume, layer, at);
    constexpr float worthSmoothing = 0.15F;
    Float3 gradient = gradientAt(volume, at);
    if (weight > worthSmoothing) gradient = smoothedGradientAt(volume, at, gradient);
    gradient = gradient / layer.steepness;
    const float squared = gradient.dot(gradient);
    return Lighting::of(volume.grid.eyeToTexel.gradientBefore(gradient), squared / (squared + 1));
}

/// Where a box or the clipping plane cuts through matter, the first few texels are lit as that cut.
inline constexpr float cutTexels = 3;
inline constexpr float cutFirmness = 0.9F;

/// Finds the place that stands for a piece of a volume: that of its strongest light if it has a surface, and
/// the centre of its light if it is a haze.
struct LightCentre {
    ALWAYS_INLINE void add(float weight, float distance, const Float3& normal) {
        total += weight;
        moment += weight * distance;
        if (weight <= heaviest) return;
        heaviest = weight;
        strongest = {{}, distance, normal};
    }

    ALWAYS_INLINE Sight of(const Rgba& colour) const {
        if (heaviest >= 0.15F * total) return {colour, strongest.distance, strongest.normal};
        return {colour, moment / total};
    }

    Sight strongest;
    float heaviest = 0;
    float total = 0;
    float moment = 0;
};

}  // namespace texelscope
