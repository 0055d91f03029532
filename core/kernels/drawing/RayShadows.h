#pragma once

#include "core/kernels/Scrambled.h"
#include "core/kernels/drawing/RayObjects.h"

// Soft shadows and ambient occlusion, from further rays that start at the point that a pixel shows.

namespace texelscope {

/// The fraction of light that one layer lets through along a ray.
template <class Volume>
ALWAYS_INLINE float transmittanceOf(const Volume& volume, const RayLayer& layer, RenderMode mode,
                                    const Ray& ray) {
    if (layer.kind != RayLayer::Kind::Volume)
        return findEntry(volume, layer, ray, noObject).isFound() ? 0 : 1;
    if (Segment crossing{}; mode == RenderMode::Surface)
        return findCrossing(volume, layer, ray, crossing) ? 0 : 1;
    if (mode != RenderMode::Composite) return 1;
    constexpr float opaque = 4;
    const float firstVisible = layer.firstVisible;
    float depth = 0;
    walk(
        volume, ray, ray.jitter,
        [&](const Extremes& macrocell) { return isClear(layer, firstVisible, macrocell); },
        [&](const Segment& segment) {
            depth += matterBetween(layer, firstVisible, segment.first, segment.last).alpha * ray.eyeLength *
                     (segment.end - segment.begin);
            return depth < opaque;
        });
    return std::exp(-depth);
}

/// The fraction of light that comes along a line to a point of the layer `own`. A translucent volume does not
/// shade the objects in it, which would only dim them all.
template <class Volume>
ALWAYS_INLINE float lightAlong(const Rays& rays, const RayLayers<Volume>& layers, const Sightline& line,
                               int own) {
    const Sightline clipped = line.clipped(rays);
    float light = 1;
    for (int index = 0; index < layers.count && light > 0.02F; ++index) {
        const RayLayer& layer = layers.looks[index];
        const bool isOwn = index == own || std::max(index, own) < layers.volumeCount;
        if (layer.opacity == 0 || (!isOwn && (layer.opacity < 1 || layer.addsLight))) continue;
        const Ray ray(layers.volumes[index].grid, layer.isClipped ? clipped : line);
        if (!ray.misses()) light *= transmittanceOf(layers.volumes[index], layer, rays.mode, ray);
    }
    return light;
}

/// One of `count` points that spread evenly over the unit sphere, on a spiral that `jitter` turns.
ALWAYS_INLINE Float3 spreadOnSphere(int index, int count, float jitter) {
    constexpr float goldenAngle = 2.399'963F;
    const float shift = static_cast<float>(scrambled(sameBits<std::uint32_t>(jitter)) >> 8U) / (1U << 24U);
    const float z = 1 - (2 * (static_cast<float>(index) + shift) / static_cast<float>(count));
    const float angle = (static_cast<float>(index) * goldenAngle) + (jitter * 6.283'185F);
    const float radius = std::sqrt(std::max(1 - (z * z), 0.0F));
    return {radius * std::cos(angle), radius * std::sin(angle), z};
}

/// Darkens a lit colour of the layer `own` by how much of the lamp and of its surroundings is hidden.
template <class Volume>
ALWAYS_INLINE Rgba inShadow(const Rays& rays, const RayLayers<Volume>& layers, const Sightline& line,
                            const Sight& sight, int own) {
    // The lamp's radius over its distance, and the length within which matter occludes.
    constexpr float lampSize = 0.2F;
    constexpr float reach = 20;
    // The rays start a texel and a half above the surface, which would otherwise shade itself.
    const Float3& normal = sight.normal;
    const float texel = normOf(layers.volumes[own].grid.eyeToTexel.inverted().gradientBefore(normal));
    const Float3 origin = line.at(sight.distance) + (normal * (1.5F * texel));
    const float direct = Lighting::fromLamp(normal);
    const float ambient = Lighting::fromAround(normal);
    float lamp = 0;
    float open = 0;
    for (int index = 0; index < (direct > 0 ? 2 : 1) * rays.shadowRays; ++index) {
        const bool isToLamp = index >= rays.shadowRays;
        const Float3 spread = spreadOnSphere(index % rays.shadowRays, rays.shadowRays, line.jitter);
        // The sum of a normal and a point of the sphere is distributed by the cosine.
        const Float3 heading = isToLamp ? towardsLamp() + (spread * lampSize) : normal + (spread * 0.999F);
        const Sightline out{origin, heading / normOf(heading), line.jitter, 0,
                            isToLamp ? Span::endless : reach};
        (isToLamp ? lamp : open) += lightAlong(rays, layers, out.cropped(rays), own);
    }
    const auto count = static_cast<float>(rays.shadowRays);
    const float around = 0.3F + (0.7F * open / count);
    const float light =
        ((ambient * around) + (direct * std::sqrt(around) * (0.15F + (0.85F * lamp / count)))) /
        (ambient + direct);
    Rgba colour = sight.colour * light;
    colour.alpha = sight.colour.alpha;
    return colour;
}

}  // namespace texelscope
