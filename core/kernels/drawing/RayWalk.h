#pragma once

#include "core/kernels/drawing/Macrocells.h"
#include "core/kernels/drawing/Rays.h"

// A `Volume` is one channel of an image, which each back end reads in its own way. It has:
// - `grid`, its RayGrid, and `stored(position)`, which converts an even position;
// - `sample<count>(positionOf)`, the trilinear values at up to eight even positions, which both kinds of
//   processor do best at once;
// - `box<width, height, depth>(corner)`, the values of a box of texels, which repeat beyond the image;
// - `extremesAt(position)` of a macrocell, and for objects `hasEdge(block)`.

namespace texelscope {

using Samples = std::array<float, strideSamples>;

inline constexpr float nearlyNothing = 1.0F / 256;

ALWAYS_INLINE float normOf(const Float3& vector) {
    return std::sqrt(vector.dot(vector));
}

constexpr Float3 axisVector(int axis) {
    return Vector3<bool>{axis == 0, axis == 1, axis == 2}.as<float>();
}

/// A stretch of a line in the eye's space, from one distance along it to another.
struct Sightline {
    constexpr Float3 at(float distance) const { return origin + (direction * distance); }

    ALWAYS_INLINE void startAt(float distance, const Float3& normal) {
        if (distance <= enter) return;
        enter = distance;
        cutNormal = normal;
    }

    /// The part of the line that is inside the crop box.
    ALWAYS_INLINE Sightline cropped(const Rays& rays) const {
        Sightline kept = *this;
        if (!rays.crops) return kept;
        const Span box(rays.eyeToCrop(origin), rays.eyeToCrop.step(direction), rays.cropLow, rays.cropHigh);
        kept.startAt(box.enter, rays.eyeToCrop.gradientBefore(axisVector(box.enteringAxis)));
        kept.leave = std::min(leave, box.leave);
        return kept;
    }

    /// The part of the line that the clipping plane keeps.
    ALWAYS_INLINE Sightline clipped(const Rays& rays) const {
        Sightline kept = *this;
        if (!rays.clips) return kept;
        const float slope = rays.clip.normal.dot(direction);
        const float gap = rays.clip.distance - rays.clip.normal.dot(origin);
        if (slope > 0)
            kept.startAt(gap / slope, rays.clip.normal);
        else if (slope < 0)
            kept.leave = std::min(leave, gap / slope);
        else if (gap > 0)
            kept.leave = -Span::endless;
        return kept;
    }

    Float3 origin;
    /// A unit vector.
    Float3 direction;
    /// The offset of the line's samples, from 0 to 1.
    float jitter = 0;
    float enter = -Span::endless;
    float leave = Span::endless;
    /// The normal of the cut at which the line starts, or zero if it starts at no cut.
    Float3 cutNormal;
};

/// The line of sight of a pixel, inside the crop box.
ALWAYS_INLINE Sightline sightlineOf(const Rays& rays, int column, int row) {
    const Float3 through =
        rays.pixelToEye({static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F, 0});
    const Float3 heading{through.x * rays.convergence, through.y * rays.convergence, 1};
    const float length = normOf(heading);
    // Multiples of the plastic number's inverse powers, which spread evenly among neighbours.
    const float jitter =
        static_cast<float>(((column * 3'242'174'889U) + (row * 2'447'445'414U)) >> 8U) / (1U << 24U);
    const float eye = rays.convergence > 0 ? -length / rays.convergence : -Span::endless;
    return Sightline{through, heading * (1 / length), jitter, eye}.cropped(rays);
}

/// The part of a line of sight that is inside a layer. Its parameter `t` counts the layer's texels.
struct Ray {
    ALWAYS_INLINE Ray(const RayGrid& grid, const Sightline& line) : jitter(line.jitter) {
        const Float3 inTexels = grid.eyeToTexel.step(line.direction);
        const float texels = normOf(inTexels);
        eyeLength = 1 / texels;
        direction = inTexels / texels;
        // Counting from the centre of a texel makes a ray along an axis sample every centre.
        const Float3 centre = (grid.size * 0.5F).as<int>().as<float>() + Float3{0.5F, 0.5F, 0.5F};
        origin = grid.eyeToTexel(line.origin);
        const float shift = direction.dot(centre - origin);
        origin = origin + (direction * shift);
        offset = shift * eyeLength;
        const Span inside(origin, direction, {}, grid.size);
        const float from = (line.enter * texels) - shift;
        enter = std::max(inside.enter, from);
        leave = std::min(inside.leave, (line.leave * texels) - shift);
        cutNormal = from > inside.enter ? line.cutNormal
                                        : grid.eyeToTexel.gradientBefore(axisVector(inside.enteringAxis));
    }

    /// Whether the ray misses the layer. A ray with a NaN in it does.
    constexpr bool misses() const {
        const bool meets = enter < leave;
        return !meets;
    }
    constexpr Float3 at(float t) const { return origin + (direction * t); }
    /// Conversions between `t` and the distance along the line of sight.
    constexpr float distanceAt(float t) const { return offset + (t * eyeLength); }
    constexpr float tAt(float distance) const { return (distance - offset) / eyeLength; }
    constexpr bool startsAtCut() const { return cutNormal != Float3(); }

    Float3 origin;
    Float3 direction;
    /// The length of one unit of `t` for the eye, and the distance at which `t` is 0.
    float eyeLength;
    float offset;
    float enter;
    float leave;
    /// In the eye's space.
    Float3 cutNormal;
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

/// The stored position at which to look up the macrocell of an even one, in an unevenly spaced image.
ALWAYS_INLINE Float3 storedInside(const RayGrid& grid, Float3 position) {
    UNROLL
    for (int axis = 0; axis < 3; ++axis)
        position[axis] = std::min(std::max(position[axis], 0.0F), grid.size[axis]);
    return grid.uneven.stored(position);
}

/// The layers of a scene, of which the first `volumeCount` are volumes, and the others objects.
template <class Volume>
struct RayLayers {
    const Volume* volumes;
    const RayLayer* looks;
    int count;
    int volumeCount;
};

}  // namespace texelscope
