#pragma once

#include "core/kernels/Rays.h"

// A `Volume` is one channel. Its `sample<count>(positionOf)` gives the trilinear values at up to eight
// positions, which both kinds of processor do best at once, and its `extremesAt(position)` those of a
// macrocell.

namespace texelscope {

using Samples = std::array<float, strideSamples>;

/// The least and the largest value that is not NaN. If all values are NaN, `low > high`.
struct Extremes {
    float low;
    float high;
};

/// Calls `visitor.operator()<Mode>()`. The two extremes share their code, and planes alone need none.
template <class Visitor>
void visitMarch(RenderMode mode, const Visitor& visitor) {
    if (mode == RenderMode::Composite)
        visitor.template operator()<RenderMode::Composite>();
    else if (mode == RenderMode::Surface)
        visitor.template operator()<RenderMode::Surface>();
    else if (mode == RenderMode::Mean)
        visitor.template operator()<RenderMode::Mean>();
    else
        visitor.template operator()<RenderMode::Maximum>();
}

/// A line of sight, whose parameter `t` counts texels.
struct Ray {
    ALWAYS_INLINE Ray(const Rays& rays, int column, int row) {
        const Float3 through =
            rays.pixelToEye({static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F, 0});
        const Float3 heading{through.x * rays.convergence, through.y * rays.convergence, 1};
        const Float3 inTexels = rays.eyeToTexel.step(heading);
        const float texels = std::sqrt(inTexels.dot(inTexels));
        direction = inTexels / texels;
        eyeLength = std::sqrt(heading.dot(heading)) / texels;
        // Counting from the centre of a texel makes a ray along an axis sample every centre.
        const Float3 centre =
            ((rays.low + rays.high) * 0.5F).as<int>().as<float>() + Float3{0.5F, 0.5F, 0.5F};
        origin = rays.eyeToTexel(through);
        origin = origin + (direction * direction.dot(centre - origin));
        const Span inside(origin, direction, rays.low, rays.high);
        enter = inside.enter;
        leave = inside.leave;
        enteringAxis = inside.enteringAxis;
        // Multiples of the plastic number's inverse powers, which spread evenly among neighbours.
        jitter = static_cast<float>(((column * 3'242'174'889U) + (row * 2'447'445'414U)) >> 8U) / (1U << 24U);
    }

    constexpr Float3 at(float t) const { return origin + (direction * t); }
    /// The normal of the side of the box by which the ray enters.
    constexpr Float3 sideNormal() const {
        return Vector3<bool>{enteringAxis == 0, enteringAxis == 1, enteringAxis == 2}.as<float>();
    }

    Float3 origin;
    Float3 direction;
    /// The length of one unit of `t`, for the eye.
    float eyeLength;
    float enter;
    float leave;
    int enteringAxis;
    /// The offset of the ray's samples, from 0 to 1.
    float jitter;
};

/// The part of a ray from one sample to the next.
struct Segment {
    float begin;
    float end;
    float first;
    float last;
    /// The segment's index within its stride.
    int index;
};

/// A colour that is multiplied by its alpha, and the place on the ray that gives most of it.
struct Sight {
    Rgba colour;
    float t = 0;
};

/// Hands `visit` the segments of a ray, except those in macrocells for which `skips` is true, until it
/// returns false.
template <class Volume, class Skips, class Visit>
ALWAYS_INLINE void walk(const Volume& volume, const Ray& ray, float phase, const Skips& skips,
                        const Visit& visit) {
    constexpr float stride = strideSamples * rayStep;
    const auto inside = [&](float t) { return std::min(std::max(t, ray.enter), ray.leave); };
    const float start = (std::floor((ray.enter / rayStep) - phase) + phase) * rayStep;
    const auto strides = static_cast<int>(std::ceil((ray.leave - start) / stride));
    int sinceSkip = 0;
    Segment segment{};
    for (int index = 0; index < strides; ++index) {
        const float from = start + (static_cast<float>(index) * stride);
        // Where nothing could be skipped for a long way, as in noise, looking for it is worth less.
        const bool looks = sinceSkip < 24 || index % 4 == 0;
        if (looks && skips(volume.extremesAt(ray.at(from + (stride / 2))))) {
            sinceSkip = 0;
            continue;
        }
        if (sinceSkip++ == 0) {
            segment.end = inside(from);
            segment.last = volume.template sample<1>([&](int) { return ray.at(segment.end); })[0];
        }

        const auto placeOf = [&](int sample) {
            return std::min(from + (static_cast<float>(sample + 1) * rayStep), ray.leave);
        };
        const Samples values =
            volume.template sample<strideSamples>([&](int sample) { return ray.at(placeOf(sample)); });
        UNROLL
        for (int sample = 0; sample < strideSamples; ++sample) {
            segment = {segment.end, placeOf(sample), segment.last, values[sample], sample};
            if (!visit(segment)) return;
        }
    }
}

template <class Volume>
ALWAYS_INLINE Float3 gradientAt(const Volume& volume, const Float3& at) {
    const Samples around = volume.template sample<6>([&](int index) {
        const float step = index % 2 == 0 ? 1 : -1;
        return at + Float3{index / 2 == 0 ? step : 0, index / 2 == 1 ? step : 0, index / 2 == 2 ? step : 0};
    });
    return Float3{around[0] - around[1], around[2] - around[3], around[4] - around[5]} * 0.5F;
}

/// Shades a colour with the Blinn-Phong model, for a lamp above and to the left of the eye, and a weaker one
/// at the eye. `firmness` goes from a haze, which is lit evenly, to a surface.
ALWAYS_INLINE Rgba lit(const Rgba& colour, const Rays& rays, const Float3& gradient, float firmness) {
    constexpr Float3 towardsLamp{-0.45F, -0.6F, -0.66F};
    constexpr Float3 halfway{-0.247F, -0.329F, -0.911F};
    Float3 normal = rays.eyeToTexel.gradientBefore(gradient);
    const float squared = normal.dot(normal);
    float diffuse = 0.8F;
    float gloss = 0;
    if (squared > 0 && squared < Span::endless) {
        normal = normal * ((normal.z > 0 ? -1.0F : 1.0F) / std::sqrt(squared));
        const float facing = 0.18F + (0.6F * std::max(normal.dot(towardsLamp), 0.0F)) - (0.32F * normal.z);
        diffuse += firmness * (facing - diffuse);
        gloss = normal.dot(halfway);
        UNROLL
        for (int squaring = 0; squaring < 5; ++squaring) gloss *= gloss;
        gloss *= 0.2F * firmness * colour.alpha;
    }
    return {(colour.red * diffuse) + gloss, (colour.green * diffuse) + gloss, (colour.blue * diffuse) + gloss,
            colour.alpha};
}

ALWAYS_INLINE Rgba colourOf(const RayLayer& layer, float cell) {
    return layer.colours[cell > 0 ? static_cast<int>(std::min(cell, RayLayer::cells - 1.0F)) : 0];
}

/// Projects the maximum or the minimum along a ray. Values beyond an end of the display range all look the
/// same, so they either end the ray or can be skipped.
template <class Volume>
ALWAYS_INLINE Sight projectExtreme(const Volume& volume, const RayLayer& layer, const Ray& ray,
                                   bool highest) {
    const RayLayer::Scale range = layer.projected;
    const float sign = highest ? 1 : -1;
    const float atLow = sign * range.low;
    const float atHigh = sign * (range.low + (RayLayer::cells / range.cellsPerUnit));
    const float enough = std::max(atLow, atHigh);
    float best = std::min(atLow, atHigh);
    float place = (ray.enter + ray.leave) / 2;
    walk(
        volume, ray, 0,
        [&](const Extremes& macrocell) { return (highest ? macrocell.high : -macrocell.low) <= best; },
        [&](const Segment& segment) {
            if (sign * segment.last > best) {
                best = sign * segment.last;
                place = segment.end;
            }
            return best < enough;
        });
    return {colourOf(layer, range(sign * best)), place};
}

template <class Volume>
ALWAYS_INLINE Sight projectMean(const Volume& volume, const RayLayer& layer, const Ray& ray) {
    float sum = 0;
    float length = 0;
    walk(
        volume, ray, 0, [](const Extremes& macrocell) { return macrocell.low > macrocell.high; },
        [&](const Segment& segment) {
            const float mean = (segment.first + segment.last) / 2;
            if (std::abs(mean) < Span::endless) {
                sum += mean * (segment.end - segment.begin);
                length += segment.end - segment.begin;
            }
            return true;
        });
    return {colourOf(layer, layer.projected(sum / length)), (ray.enter + ray.leave) / 2};
}

/// The transfer function's mean over the values between two. With it, a thin shell counts wherever between
/// two samples it lies (Engel, Kraus and Ertl, 2001), which leaves no rings.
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

inline constexpr float nearlyNothing = 1.0F / 256;

/// Gathers light from the front to the back. A gradient takes six samples, so the segments of half a stride
/// are lit together, at their centre of weight, and a haze waits until it is worth that.
template <class Volume>
struct Compositor {
    ALWAYS_INLINE void absorb(const Segment& segment) {
        const bool rises = segment.first < segment.last;
        const float low = rises ? segment.first : segment.last;
        const float high = rises ? segment.last : segment.first;
        const bool isVisible = high >= firstVisible && low <= high;  // NaN is not visible.
        if (!isVisible) return;
        const Rgba mean = transferBetween(*layer, low, high);
        if (mean.alpha <= 0) return;
        const float weight =
            transmitted * (1 - std::exp(-mean.alpha * ray.eyeLength * (segment.end - segment.begin)));
        if (segment.begin == ray.enter) cutEnd += 3;
        transmitted -= weight;
        unlit = unlit + (mean * (weight / mean.alpha));
        recentWeight += weight;
        recentMoment += weight * (segment.begin + segment.end) / 2;
    }

    ALWAYS_INLINE void light() {
        if (recentWeight > 0 && unlit.alpha > nearlyNothing) {
            const float centre = recentMoment / recentWeight;
            const Float3 gradient = centre < cutEnd ? ray.sideNormal() * 3
                                                    : gradientAt(*volume, ray.at(centre)) / layer->steepness;
            const float squared = gradient.dot(gradient);
            sight.colour = sight.colour + lit(unlit, *rays, gradient, squared / (squared + 1));
            if (unlit.alpha > heaviest) sight.t = centre;
            heaviest = std::max(heaviest, unlit.alpha);
            unlit = {};
        }
        recentWeight = recentMoment = 0;
    }

    const Volume* volume;
    const Rays* rays;
    const RayLayer* layer;
    Ray ray;
    float firstVisible = layer->firstVisible;
    /// Where the box cuts through the visible volume, the first few texels are lit as that cut.
    float cutEnd = ray.enter;
    Sight sight{};
    float transmitted = 1;
    float heaviest = 0;
    Rgba unlit{};
    float recentWeight = 0;
    float recentMoment = 0;
};

template <class Volume>
ALWAYS_INLINE Sight composite(const Volume& volume, const Rays& rays, const RayLayer& layer, const Ray& ray) {
    Compositor<Volume> gathered{&volume, &rays, &layer, ray};
    const auto skips = [&](const Extremes& macrocell) {
        return macrocell.high < gathered.firstVisible || macrocell.low > macrocell.high ||
               transferBetween(layer, macrocell.low, macrocell.high).alpha <= 0;
    };
    walk(volume, ray, ray.jitter, skips, [&](const Segment& segment) {
        gathered.absorb(segment);
        if (segment.index % 4 < 3) return true;
        gathered.light();
        return gathered.transmitted > nearlyNothing;
    });
    const Rgba sum = gathered.sight.colour + lit(gathered.unlit, rays, {}, 0);
    return {gathered.transmitted > nearlyNothing ? sum : sum * (1 / sum.alpha), gathered.sight.t};
}

template <class Volume>
ALWAYS_INLINE Sight findSurface(const Volume& volume, const Rays& rays, const RayLayer& layer,
                                const Ray& ray) {
    const float level = layer.surface;
    Segment crossing{};
    bool found = false;
    walk(
        volume, ray, 0,
        [&](const Extremes& macrocell) { return macrocell.high < level || macrocell.low >= level; },
        [&](const Segment& segment) {
            found = (segment.first < level && segment.last >= level) ||
                    (segment.first >= level && segment.last < level);
            crossing = segment;
            return !found;
        });
    if (!found) return {};
    const bool fromBelow = crossing.first < level;
    for (int halving = 0; halving < 6; ++halving) {
        const float middle = (crossing.begin + crossing.end) / 2;
        const bool isBelow = volume.template sample<1>([&](int) { return ray.at(middle); })[0] < level;
        (isBelow == fromBelow ? crossing.begin : crossing.end) = middle;
    }
    const float t = (crossing.begin + crossing.end) / 2;
    // The side of the higher values is darker, which shows where the box cuts the surface open.
    Rgba colour = layer.surfaceColour * (fromBelow ? 1.0F : 0.6F);
    colour.alpha = 1;
    return {lit(colour, rays, gradientAt(volume, ray.at(t)) / layer.steepness, 1), t};
}

/// The nearest of the slice planes along a ray. Planes are transparent where they are at the bottom of the
/// range, or else the air around a scan would hide it.
template <class Volume>
ALWAYS_INLINE Sight findPlane(const Volume& volume, const Rays& rays, const RayLayer& layer, const Ray& ray) {
    constexpr float leastCell = 4;
    Sight nearest{.t = ray.leave};
    for (int index = 0; index < rays.planeCount; ++index) {
        const Plane& plane = rays.planes[index];
        const float t = (plane.distance - plane.normal.dot(ray.origin)) / plane.normal.dot(ray.direction);
        const bool isNearer = t >= ray.enter && t < nearest.t;
        if (!isNearer) continue;
        const float cell = layer.range(volume.template sample<1>([&](int) { return ray.at(t); })[0]);
        if (cell >= leastCell) nearest = {colourOf(layer, cell), t};
    }
    return nearest;
}

template <RenderMode Mode, class Volume>
ALWAYS_INLINE Sight sightOf(const Volume& volume, const Rays& rays, const RayLayer& layer, Ray ray) {
    const Sight plane = findPlane(volume, rays, layer, ray);
    ray.leave = plane.t;
    Sight front;
    if constexpr (Mode == RenderMode::Composite)
        front = composite(volume, rays, layer, ray);
    else if constexpr (Mode == RenderMode::Surface)
        front = findSurface(volume, rays, layer, ray);
    else if constexpr (Mode == RenderMode::Mean)
        front = projectMean(volume, layer, ray);
    else if (rays.mode != RenderMode::Slice)
        front = projectExtreme(volume, layer, ray, rays.mode == RenderMode::Maximum);
    if (plane.colour.alpha == 0) return front;
    // A projection is opaque, and would hide the plane.
    if (Mode < RenderMode::Composite) front.colour = front.colour * 0.25F;
    return {front.colour + (plane.colour * (1 - front.colour.alpha)),
            front.colour.alpha > 0.5F ? front.t : plane.t};
}

/// A volume of unevenly spaced texels, as seen at even positions.
template <class Volume>
struct EvenedVolume {
    template <int Count, class PositionOf>
    ALWAYS_INLINE Samples sample(const PositionOf& positionOf) const {
        return volume->template sample<Count>(
            [&](int index) { return rays->uneven.stored(positionOf(index)); });
    }

    ALWAYS_INLINE Extremes extremesAt(const Float3& position) const {
        if (rays->outrunsMacrocells) return {-Span::endless, Span::endless};
        Float3 inside;
        UNROLL
        for (int axis = 0; axis < 3; ++axis)
            inside[axis] = std::min(std::max(position[axis], rays->low[axis]), rays->high[axis]);
        return volume->extremesAt(rays->uneven.stored(inside));
    }

    const Volume* volume;
    const Rays* rays;
};

/// Channels are marched one by one, and their light is added. `IsUneven` says whether the rays' grid is.
template <RenderMode Mode, bool IsUneven, class Volume>
ALWAYS_INLINE Rgba castRay(const Rays& rays, const Volume* volumes, const RayLayer* layers, int count,
                           int column, int row) {
    const Ray ray(rays, column, row);
    if (ray.leave <= ray.enter) return {};
    Rgba sum;
    Sight strongest;
    for (int index = 0; index < count; ++index) {
        Sight sight;
        if constexpr (IsUneven)
            sight = sightOf<Mode>(EvenedVolume<Volume>{&volumes[index], &rays}, rays, layers[index], ray);
        else
            sight = sightOf<Mode>(volumes[index], rays, layers[index], ray);
        const float hidden = sum.alpha * sight.colour.alpha;
        sum = sum + sight.colour;
        sum.alpha -= hidden;
        const auto strength = [](const Rgba& of) { return of.red + of.green + of.blue + of.alpha; };
        if (strength(sight.colour) > strength(strongest.colour)) strongest = sight;
    }
    if (!rays.findsHits) return sum;
    const Float3 hit = IsUneven ? rays.uneven.stored(ray.at(strongest.t)) : ray.at(strongest.t);
    return {hit.x, hit.y, hit.z, sum.alpha > 0.05F ? 1.0F : 0.0F};
}

}  // namespace texelscope
