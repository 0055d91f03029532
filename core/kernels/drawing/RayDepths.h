#pragma once

#include "core/kernels/drawing/RayMarch.h"

// The depths by which paths and measurements are hidden behind a volume.

namespace texelscope {

/// Notes how the light from behind is stopped along a line, as RayOutput::Depths has it.
struct DepthProfile {
    static constexpr float faint = 0.03F;

    ALWAYS_INLINE void add(float distance, float alpha) {
        const float before = hidden;
        hidden += (1 - hidden) * alpha;
        if (before < faint) begins = distance;
        if (before < 0.5F) half = distance;
        if (before < 1 - faint && hidden - before > nearlyNothing / 4) ends = distance;
    }

    /// A depth that is never reached is extrapolated, so that neighbouring pixels agree.
    ALWAYS_INLINE Rgba pixelOf(const Sightline& line) const {
        if (hidden < faint) return {Span::endless, Span::endless, Span::endless, 0};
        const float last = std::max(ends, begins);
        const float middle = hidden < 0.5F ? begins + ((last - begins) * 0.5F / hidden) : half;
        const float end = middle + (std::max(last - middle, 0.0F) * 0.5F / std::fmax(hidden - 0.5F, faint));
        return {line.at(begins).z, line.at(middle).z, line.at(end).z, hidden};
    }

    float hidden = 0;
    float begins = 0;
    float half = 0;
    float ends = -Span::endless;
};

/// The depths of a pixel in a scene that is one shaded volume. They need no lighting.
template <class Volume>
ALWAYS_INLINE Rgba depthsAlone(const Rays& rays, const Volume& volume, const RayLayer& layer, int column,
                               int row) {
    const Sightline line = sightlineOf(rays, column, row).clipped(rays);
    DepthProfile profile;
    Ray ray(volume.grid, line);
    if (ray.misses()) return profile.pixelOf(line);
    const Sight plane = findPlane(rays, RayLayers<Volume>{&volume, &layer, 1, 1}, line);
    if (plane.colour.alpha > 0) ray.leave = std::min(ray.leave, ray.tAt(plane.distance));
    const float firstVisible = layer.firstVisible;
    walk(
        volume, ray, ray.jitter,
        [&](const Extremes& macrocell) { return isClear(layer, firstVisible, macrocell); },
        [&](const Segment& segment) {
            const float extinction = matterBetween(layer, firstVisible, segment.first, segment.last).alpha;
            if (extinction > 0)
                profile.add(ray.distanceAt((segment.begin + segment.end) / 2),
                            1 - std::exp(-extinction * ray.eyeLength * (segment.end - segment.begin)));
            return profile.hidden < 1 - nearlyNothing;
        });
    profile.add(plane.distance, plane.colour.alpha);
    return profile.pixelOf(line);
}

}  // namespace texelscope
