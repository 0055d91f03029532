#pragma once

#include "core/kernels/drawing/RayMixing.h"
#include "core/kernels/drawing/RayShadows.h"

// The march through all the layers of a scene. A ray finds the nearest surface, gathers the volumes in front
// of it, and goes on behind it for as long as light gets through.

namespace texelscope {

/// The next surface of one layer along a line of sight. A stale one has been passed.
struct NextSurface {
    SurfaceHit hit;
    float distance;
    bool isStale;
    std::array<float, 3> normal;
};

/// The surfaces along a line of sight, nearest first: those of objects, and the isosurfaces of volumes.
template <bool IsSimple, class Volume>
class SurfaceQueue {
public:
    /// `next` has room for each layer. An array among the members would keep them all out of a GPU's
    /// registers.
    ALWAYS_INLINE SurfaceQueue(const Rays& rays, const RayLayers<Volume>& layers, const Sightline& line,
                               NextSurface* next)
        : m_rays(&rays), m_layers(layers), m_line(line), m_next(next),
          m_first(!IsSimple && rays.mode == RenderMode::Surface ? 0 : layers.volumeCount) {
        for (int index = m_first; index < layers.count; ++index)
            m_next[index] = {SurfaceHit::none(), 0, true, {}};
    }

    /// The layer of the nearest surface that has not been passed, or -1. Of two surfaces in one place it is
    /// the later layer's, so that a selection shows on its object.
    ALWAYS_INLINE int nearest() {
        int found = -1;
        for (int index = m_first; index < m_layers.count; ++index) {
            if (m_next[index].isStale) search(index);
            if (m_next[index].hit.isFound() &&
                (found < 0 || distanceOf(index) < distanceOf(found) + tolerance))
                found = index;
        }
        return found;
    }

    ALWAYS_INLINE float distanceOf(int index) const { return m_next[index].distance; }
    ALWAYS_INLINE void pass(int index) { m_next[index].isStale = true; }

    ALWAYS_INLINE Sight sightOf(int index) const {
        const RayLayer& layer = m_layers.looks[index];
        const NextSurface& next = m_next[index];
        const Lighting lighting = Lighting::of({next.normal[0], next.normal[1], next.normal[2]}, 1);
        const Rgba colour =
            isIsosurface(index) ? isosurfaceColourOf(layer, next.hit) : objectColourOf(layer, next.hit);
        Sight sight{lighting(colour) * layer.opacity, next.distance, lighting.normal};
        if (layer.addsLight) sight.colour.alpha = 0;
        return sight;
    }

    /// A point inside the object that a layer's hit belongs to.
    ALWAYS_INLINE Float3 pointIn(int index) const {
        return pointInside(m_layers.volumes[index], m_layers.looks[index],
                           rayIn(index).at(m_next[index].hit.t));
    }

private:
    static constexpr float tolerance = 0.05F;

    ALWAYS_INLINE bool isIsosurface(int index) const { return !IsSimple && index < m_layers.volumeCount; }

    ALWAYS_INLINE Ray rayIn(int index) const {
        return {m_layers.volumes[index].grid,
                m_layers.looks[index].isClipped ? m_line.clipped(*m_rays) : m_line};
    }

    /// Finds a layer's next surface, with its normal. All threads of a warp search the same layer, and a GPU
    /// fetches several times faster when they agree on the texture.
    ALWAYS_INLINE void search(int index) {
        const Volume& volume = m_layers.volumes[index];
        const RayLayer& layer = m_layers.looks[index];
        const Ray ray = rayIn(index);
        const SurfaceHit last = m_next[index].hit;
        SurfaceHit hit = SurfaceHit::none();
        // A volume stops no more light than its opacity says, so only its first crossing counts.
        if (!ray.misses() && layer.opacity > 0 && !(isIsosurface(index) && last.isFound()))
            hit = isIsosurface(index) ? findIsosurface(volume, layer, ray)
                                      : findObject(volume, layer, ray, last);
        Float3 normal;
        if (hit.isFound())
            normal = isIsosurface(index) ? isosurfaceNormalAt(volume, layer, ray.at(hit.t))
                                         : objectNormalAt(volume, ray, hit);
        m_next[index] = {hit, ray.distanceAt(hit.t), false, {normal.x, normal.y, normal.z}};
        // The other layers need not be searched behind an opaque surface.
        if (hit.isFound() && layer.opacity == 1 && !layer.addsLight)
            m_line.leave = std::min(m_line.leave, distanceOf(index) + (2 * ray.eyeLength));
    }

    const Rays* m_rays;
    RayLayers<Volume> m_layers;
    Sightline m_line;
    NextSurface* m_next;
    int m_first;
};

/// Chooses what a click on a pixel means: the first object that can be seen, or else the strongest light.
struct RayPick {
    ALWAYS_INLINE void add(const Rgba& light, const Float3& at, bool isObject) {
        const float own = std::max({light.red, light.green, light.blue, light.alpha});
        if (own < 0.05F || hasObject || (!isObject && own <= weight)) return;
        *this = {at, own, isObject};
    }

    constexpr Rgba pixel() const { return {point.x, point.y, point.z, weight > 0 ? 1.0F : 0.0F}; }

    Float3 point;
    float weight = 0;
    bool hasObject = false;
};

/// The march of one pixel. `IsSimple` promises the plain colours of a shaded scene with at most one volume
/// and no planes. `First` reads that volume, which a back end may do faster than it reads any.
template <bool IsSimple, class First, class Volume>
class LayerMarch {
public:
    ALWAYS_INLINE LayerMarch(const Rays& rays, const First& first, const RayLayers<Volume>& layers,
                             int column, int row)
        : m_rays(&rays), m_first(&first), m_layers(layers), m_line(sightlineOf(rays, column, row)) {}

    ALWAYS_INLINE Rgba pixel() {
        if constexpr (IsSimple) {
            gather();
            return m_sum;
        } else {
            const Sight plane = findPlane(*m_rays, m_layers, m_line.clipped(*m_rays));
            if (plane.colour.alpha > 0) m_line.leave = plane.distance;
            gather();
            m_profile.add(plane.distance, plane.colour.alpha);
            cover(plane.colour, m_line.at(plane.distance), false);
            if (isProjection(m_rays->mode) && m_rays->output != RayOutput::Depths) project();
            if (m_rays->output == RayOutput::Depths) return m_profile.pixelOf(m_line);
            return m_rays->output == RayOutput::Hits ? m_pick.pixel() : m_sum;
        }
    }

private:
    /// Takes a piece of the volumes and then the surface behind it, in turn, so that one call lights both.
    ALWAYS_INLINE void gather() {
        std::array<NextSurface, Rays::mostLayers> next;
        SurfaceQueue<IsSimple, Volume> surfaces(*m_rays, m_layers, m_line, next.data());
        // What each volume has let through of its own light.
        std::array<float, IsSimple ? 1 : Rays::mostLayers> transmitted;
        for (int index = 0; index < (IsSimple ? 1 : m_layers.volumeCount); ++index) transmitted[index] = 1;
        Sightline piece = m_line.clipped(*m_rays);
        const float end = piece.leave;
        int layer = -1;
        for (bool isSurface = false; m_sum.alpha < 1 - nearlyNothing; isSurface = !isSurface) {
            Sight sight;
            if (!isSurface) {
                layer = surfaces.nearest();
                piece.leave = layer < 0 ? end : std::min(end, surfaces.distanceOf(layer));
                sight = matterAlong(piece, transmitted.data());
                piece.startAt(piece.leave, {});
            } else if (layer >= 0) {
                sight = surfaces.sightOf(layer);
                surfaces.pass(layer);
                m_profile.add(sight.distance, sight.colour.alpha);
                if (sight.colour.alpha == 1) m_line.leave = sight.distance;
            } else {
                break;
            }
            const bool isObject = isSurface && layer >= m_layers.volumeCount;
            const bool picks = !IsSimple && isObject && m_rays->output == RayOutput::Hits;
            cover(shaded(sight, isSurface ? layer : 0),
                  picks ? surfaces.pointIn(layer) : m_line.at(sight.distance), isObject);
        }
    }

    ALWAYS_INLINE Sight matterAlong(const Sightline& piece, float* transmitted) {
        if (m_layers.volumeCount == 0) return {};
        if constexpr (!IsSimple) {
            if (m_rays->mode != RenderMode::Composite) return {};
            if (m_layers.volumeCount > 1 || m_rays->output == RayOutput::Depths) {
                std::array<VolumeStretch, Rays::mostLayers> stretches;
                return VolumeMixer<Volume>(m_layers, piece, transmitted, stretches.data()).gather(m_profile);
            }
        }
        const RayLayer& layer = m_layers.looks[0];
        const Ray ray(m_first->grid, piece);
        if (ray.misses() || layer.opacity == 0 || transmitted[0] < nearlyNothing) return {};
        Sight sight = composite(*m_first, layer, ray, nearlyNothing / std::max(layer.opacity, 0.25F));
        const float fading = fadingOf(layer, transmitted[0]);
        transmitted[0] *= 1 - sight.colour.alpha;
        sight.colour = sight.colour * fading;
        if (layer.addsLight) sight.colour.alpha = 0;
        return sight;
    }

    ALWAYS_INLINE Rgba shaded(const Sight& sight, int layer) const {
        if constexpr (!IsSimple) {
            if (m_rays->shadowRays > 0 && sight.colour.alpha * (1 - m_sum.alpha) > 0.03F)
                return inShadow(*m_rays, m_layers, m_line, sight, layer);
        }
        return sight.colour;
    }

    ALWAYS_INLINE void cover(const Rgba& colour, const Float3& point, bool isObject) {
        if constexpr (!IsSimple) m_pick.add(colour * (1 - m_sum.alpha), point, isObject);
        m_sum = inFrontOf(m_sum, colour);
    }

    /// Projects each volume as far as the first opaque surface.
    ALWAYS_INLINE void project() {
        const Sightline line = m_line.clipped(*m_rays);
        Rgba sum;
        for (int index = 0; index < m_layers.volumeCount; ++index) {
            const Volume& volume = m_layers.volumes[index];
            const RayLayer& layer = m_layers.looks[index];
            const Ray ray(volume.grid, line);
            if (ray.misses() || layer.opacity == 0) continue;
            const Sight own = m_rays->mode == RenderMode::Mean
                                  ? projectMean(volume, layer, ray)
                                  : projectExtreme(volume, layer, ray, m_rays->mode == RenderMode::Maximum);
            sum = stackedOn(sum, layer, own.colour);
            const float brightness = std::max({own.colour.red, own.colour.green, own.colour.blue});
            if (own.colour.alpha > 0)
                m_pick.add({.alpha = 0.05F + (brightness / 2)}, line.at(own.distance), false);
        }
        m_sum = projectedOnto(sum, m_sum);
    }

    const Rays* m_rays;
    const First* m_first;
    RayLayers<Volume> m_layers;
    Sightline m_line;
    Rgba m_sum;
    DepthProfile m_profile;
    RayPick m_pick;
};

}  // namespace texelscope
