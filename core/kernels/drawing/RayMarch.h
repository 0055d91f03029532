#pragma once

#include "core/kernels/drawing/RayLight.h"

// The march through one volume, in each mode.

namespace texelscope {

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
    return {colourOf(layer, range(sign * best)), ray.distanceAt(place)};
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
    return {colourOf(layer, layer.projected(sum / length)), ray.distanceAt((ray.enter + ray.leave) / 2)};
}

/// Gathers light from the front to the back. A gradient takes six samples, so the segments of half a stride
/// are lit together, at their centre of weight, and a haze waits until it is worth that.
template <class Volume>
struct Compositor {
    ALWAYS_INLINE void absorb(const Segment& segment) {
        const Rgba mean = matterBetween(*layer, firstVisible, segment.first, segment.last);
        if (mean.alpha <= 0) return;
        const float weight =
            transmitted * (1 - std::exp(-mean.alpha * ray.eyeLength * (segment.end - segment.begin)));
        if (segment.begin == ray.enter && ray.startsAtCut() && !layer->isSmoke) cutEnd += cutTexels;
        transmitted -= weight;
        unlit = unlit + (mean * (weight / mean.alpha));
        recentWeight += weight;
        recentMoment += weight * (segment.begin + segment.end) / 2;
    }

    ALWAYS_INLINE void light() {
        if (recentWeight > 0 && unlit.alpha > faintest) {
            const float t = recentMoment / recentWeight;
            const Lighting lighting = t < cutEnd ? Lighting::of(ray.cutNormal, cutFirmness)
                                                 : matterLightingAt(*volume, *layer, ray.at(t), unlit.alpha);
            colour = colour + lighting(unlit);
            centre.add(unlit.alpha, ray.distanceAt(t), lighting.normal);
            unlit = {};
        }
        recentWeight = recentMoment = 0;
    }

    const Volume* volume;
    const RayLayer* layer;
    Ray ray;
    /// The least light that is worth a gradient or a further step.
    float faintest;
    float firstVisible = layer->firstVisible;
    float cutEnd = ray.enter;
    float transmitted = 1;
    float recentWeight = 0;
    float recentMoment = 0;
    Rgba colour{};
    Rgba unlit{};
    LightCentre centre{};
};

template <class Volume>
ALWAYS_INLINE Sight composite(const Volume& volume, const RayLayer& layer, const Ray& ray, float faintest) {
    Compositor<Volume> gathered{&volume, &layer, ray, faintest};
    const auto skips = [&](const Extremes& macrocell) {
        return isClear(layer, gathered.firstVisible, macrocell);
    };
    walk(volume, ray, ray.jitter, skips, [&](const Segment& segment) {
        gathered.absorb(segment);
        if (segment.index % 4 < 3) return true;
        gathered.light();
        return gathered.transmitted > faintest;
    });
    const Rgba sum = gathered.colour + Lighting()(gathered.unlit);
    return gathered.centre.of(gathered.transmitted > faintest ? sum : sum * (1 / sum.alpha));
}

/// The first segment in which a ray crosses the isosurface. Returns whether there is one.
template <class Volume>
ALWAYS_INLINE bool findCrossing(const Volume& volume, const RayLayer& layer, const Ray& ray,
                                Segment& crossing) {
    const float level = layer.surface;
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
    return found;
}

/// Where a ray meets a surface, and what it meets there.
struct SurfaceHit {
    static constexpr SurfaceHit none() { return {Span::endless, 0}; }
    constexpr bool isFound() const { return t < Span::endless; }

    float t;
    /// The bits of an object's value. For an isosurface, 1 if the ray comes from its inside.
    std::uint32_t object;
};

template <class Volume>
ALWAYS_INLINE SurfaceHit findIsosurface(const Volume& volume, const RayLayer& layer, const Ray& ray) {
    Segment crossing{};
    if (!findCrossing(volume, layer, ray, crossing)) return SurfaceHit::none();
    const bool fromBelow = crossing.first < layer.surface;
    for (int halving = 0; halving < 3; ++halving) {
        const float middle = (crossing.begin + crossing.end) / 2;
        const float value = volume.template sample<1>([&](int) { return ray.at(middle); })[0];
        const bool isBefore = (value < layer.surface) == fromBelow;
        (isBefore ? crossing.begin : crossing.end) = middle;
        (isBefore ? crossing.first : crossing.last) = value;
    }
    const float fraction = (layer.surface - crossing.first) / (crossing.last - crossing.first);
    return {crossing.begin +
                ((crossing.end - crossing.begin) * (fraction >= 0 && fraction <= 1 ? fraction : 0.5F)),
            fromBelow == layer.lowIsInside ? 1U : 0U};
}

/// A normal of an isosurface, of any length, in the eye's space.
template <class Volume>
ALWAYS_INLINE Float3 isosurfaceNormalAt(const Volume& volume, const RayLayer& layer, const Float3& at) {
    return volume.grid.eyeToTexel.gradientBefore(smoothedGradientAt(volume, at, gradientAt(volume, at)) /
                                                 layer.steepness);
}

/// The inside of an isosurface is darker, which shows where it is cut open.
constexpr Rgba isosurfaceColourOf(const RayLayer& layer, const SurfaceHit& hit) {
    Rgba colour = layer.surfaceColour * (hit.object == 0 ? 1.0F : 0.6F);
    colour.alpha = 1;
    return colour;
}

/// Lays a layer's colour on a plane, or its projection, over those of the layers before it.
ALWAYS_INLINE Rgba stackedOn(const Rgba& under, const RayLayer& layer, const Rgba& colour) {
    const Rgba sum = inFrontOf(colour, under);
    if (!layer.joinsPrevious && !layer.addsLight) return sum;
    return {under.red + colour.red, under.green + colour.green, under.blue + colour.blue, sum.alpha};
}

/// The nearest of the slice planes along a line. Planes are transparent where they are at the bottom of the
/// range, or else the air around a scan would hide it.
template <class Volume>
ALWAYS_INLINE Sight findPlane(const Rays& rays, const RayLayers<Volume>& layers, const Sightline& line) {
    constexpr float leastCell = 4;
    Sight nearest{.distance = line.leave};
    for (int index = 0; index < rays.planeCount; ++index) {
        const RayPlane& plane = rays.planes[index];
        const float distance =
            (plane.distance - plane.normal.dot(line.origin)) / plane.normal.dot(line.direction);
        const bool isNearer = distance >= line.enter && distance < nearest.distance;
        if (!isNearer) continue;
        Rgba colour;
        for (int layer = 0; layer < layers.volumeCount; ++layer) {
            const Volume& volume = layers.volumes[layer];
            const RayLayer& look = layers.looks[layer];
            const Float3 at = volume.grid.eyeToTexel(line.at(distance));
            const Float3 room = volume.grid.size - at;
            if (std::min({at.x, at.y, at.z, room.x, room.y, room.z}) < 0) continue;
            const float cell = look.range(volume.template sample<1>([&](int) { return at; })[0]);
            if (cell >= leastCell) colour = stackedOn(colour, look, colourOf(look, cell));
        }
        if (colour.alpha > 0) nearest = {colour, distance};
    }
    return nearest;
}

/// Blends a projection with the planes and surfaces in it. A projection is opaque, and would hide them.
constexpr Rgba projectedOnto(const Rgba& projection, const Rgba& solid) {
    return (projection * (1 - (0.75F * solid.alpha))) + (solid * (1 - (0.25F * projection.alpha)));
}

/// The colour of a pixel in a scene that is one volume alone.
template <RenderMode Mode, class Volume>
ALWAYS_INLINE Rgba castAlone(const Rays& rays, const Volume& volume, const RayLayer& layer, int column,
                             int row) {
    const Sightline line = sightlineOf(rays, column, row).clipped(rays);
    Ray ray(volume.grid, line);
    if (ray.misses()) return {};
    const Sight plane = findPlane(rays, RayLayers<Volume>{&volume, &layer, 1, 1}, line);
    if (plane.colour.alpha > 0) ray.leave = std::min(ray.leave, ray.tAt(plane.distance));
    if constexpr (Mode == RenderMode::Composite) {
        return inFrontOf(composite(volume, layer, ray, nearlyNothing).colour, plane.colour);
    } else if constexpr (Mode == RenderMode::Surface) {
        const SurfaceHit hit = findIsosurface(volume, layer, ray);
        if (!hit.isFound()) return plane.colour;
        return Lighting::of(isosurfaceNormalAt(volume, layer, ray.at(hit.t)),
                            1)(isosurfaceColourOf(layer, hit));
    } else if constexpr (Mode == RenderMode::Mean) {
        return projectedOnto(projectMean(volume, layer, ray).colour, plane.colour);
    } else {
        if (rays.mode == RenderMode::Slice) return plane.colour;
        return projectedOnto(projectExtreme(volume, layer, ray, rays.mode == RenderMode::Maximum).colour,
                             plane.colour);
    }
}

}  // namespace texelscope
