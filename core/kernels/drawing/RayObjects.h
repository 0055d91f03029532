#pragma once

#include "core/kernels/Coding.h"
#include "core/kernels/drawing/RayMarch.h"

// Labels as surfaces. Values are never interpolated. A point is inside an object if the texels that belong to
// any have half of its trilinear weight, and that object is the one with the most.

namespace texelscope::floats {

using Real = float;
using uint = std::uint32_t;  // NOLINT(readability-identifier-naming): it is GLSL's name.

ALWAYS_INLINE uint floatBitsToUint(float value) {
    return sameBits<uint>(value);
}

#define PURE ALWAYS_INLINE
#include "core/kernels/drawing/LabelColour.glsl"
#undef PURE

}  // namespace texelscope::floats

namespace texelscope {

/// An object is known by the bits of its value. These are a NaN's.
inline constexpr std::uint32_t noObject = 0x7fc0'0000;

ALWAYS_INLINE std::uint32_t objectOf(float value, bool zeroIsEmpty) {
    const bool isObject = value < 0 || value > 0 || (value == 0 && !zeroIsEmpty);
    return isObject ? sameBits<std::uint32_t>(value) : noObject;
}

ALWAYS_INLINE Int3 floorOf(const Float3& position) {
    return Float3{std::floor(position.x), std::floor(position.y), std::floor(position.z)}.as<int>();
}

/// Whether the texels of an edge block differ. A macrocell leaves NaN out, so it only answers for integers.
template <class Volume>
ALWAYS_INLINE bool differWithin(const Volume& volume, const Int3& block, bool holdsIntegers) {
    const Extremes macrocell = volume.extremesAt((block * 2).as<float>());
    if (macrocell.low > macrocell.high || (holdsIntegers && macrocell.low == macrocell.high)) return false;
    const auto values = volume.template box<3, 3, 3>((block * 2) - Int3{1, 1, 1});
    bool differ = false;
    UNROLL
    for (const float value : values) differ |= objectOf(value, false) != objectOf(values[0], false);
    return differ;
}

/// The object at a point, and its texel that is nearest to the point.
struct ObjectSample {
    std::uint32_t object = noObject;
    Int3 texel;
};

template <class Volume>
ALWAYS_INLINE ObjectSample objectAt(const Volume& volume, bool zeroIsEmpty, const Float3& position) {
    const Float3 at = volume.stored(position) - Float3{0.5F, 0.5F, 0.5F};
    const Int3 corner = floorOf(at);
    const Float3 upper = at - corner.as<float>();
    const auto values = volume.template box<2, 2, 2>(corner);
    std::array<std::uint32_t, 8> objects{};
    std::array<float, 8> weights{};
    float filled = 0;
    UNROLL
    for (int index = 0; index < 8; ++index) {
        objects[index] = objectOf(values[index], zeroIsEmpty);
        const float weight = (index % 2 == 1 ? upper.x : 1 - upper.x) *
                             (index / 2 % 2 == 1 ? upper.y : 1 - upper.y) *
                             (index >= 4 ? upper.z : 1 - upper.z);
        weights[index] = objects[index] == noObject ? 0 : weight;
        filled += weights[index];
    }
    ObjectSample best;
    if (filled < 0.499F) return best;
    float most = 0;
    UNROLL
    for (int index = 0; index < 8; ++index) {
        float share = weights[index] / 1024;
        UNROLL
        for (int other = 0; other < 8; ++other)
            share += objects[other] == objects[index] ? weights[other] : 0;
        if (share > most) best = {objects[index], corner + Int3{index % 2, index / 2 % 2, index / 4}};
        most = std::max(most, share);
    }
    return best;
}

/// A bit for each sample of a stride that lies in a block with an edge.
template <class Volume>
ALWAYS_INLINE unsigned edgesAlong(const Volume& volume, const Ray& ray, float from) {
    unsigned edges = 0;
    UNROLL
    for (int sample = 0; sample < strideSamples; ++sample) {
        const float t = std::min(from + (static_cast<float>(sample) * rayStep), ray.leave);
        const Float3 block = (volume.stored(ray.at(t)) * 0.5F) + Float3{0.25F, 0.25F, 0.25F};
        edges |= (volume.hasEdge(block) ? 1U : 0U) << static_cast<unsigned>(sample);
    }
    return volume.grid.outrunsMacrocells ? 0xffU : edges;
}

/// The first sample after `ray.enter` at which the ray has entered an object. It starts inside `current`.
template <class Volume>
ALWAYS_INLINE SurfaceHit findEntry(const Volume& volume, const RayLayer& layer, const Ray& ray,
                                   std::uint32_t current) {
    constexpr float stride = strideSamples * rayStep;
    const bool zeroIsEmpty = layer.zeroIsEmpty;
    // A ray along an axis samples neither the texels' centres nor the boundaries between them.
    const float start = (std::floor((ray.enter / rayStep) + 0.5F) + 0.5F) * rayStep;
    const auto strides = static_cast<int>(std::ceil((ray.leave - start + rayStep) / stride));
    unsigned carried = 0;
    for (int index = 0; index < strides; ++index) {
        const float from = start + (static_cast<float>(index) * stride);
        const Extremes macrocell = volume.extremesAt(ray.at(from + ((stride - rayStep) / 2)));
        if (macrocell.low > macrocell.high || (zeroIsEmpty && macrocell.low == 0 && macrocell.high == 0))
            continue;
        // The sample after an edge counts too, since a ray may cross the corner of a block between two
        // samples.
        const unsigned own = edgesAlong(volume, ray, from);
        unsigned edges = (own | (own << 1U) | carried) & 0xffU;
        carried = own >> (strideSamples - 1U);
        for (int sample = 0; edges != 0; edges >>= 1U, ++sample) {
            // Going straight to the next edge keeps the threads of a warp together.
            for (; edges % 2 == 0; edges >>= 1U) ++sample;
            const float inside = std::min(from + (static_cast<float>(sample) * rayStep), ray.leave);
            const std::uint32_t object = objectAt(volume, zeroIsEmpty, ray.at(inside)).object;
            if (object != current && object != noObject) return {inside, object};
            current = object;
        }
    }
    return SurfaceHit::none();
}

/// The next surface of an object along a ray, after the hit `last`. Without a last hit, an object that the
/// ray starts in is hit there.
template <class Volume>
ALWAYS_INLINE SurfaceHit findObject(const Volume& volume, const RayLayer& layer, Ray ray,
                                    const SurfaceHit& last) {
    if (last.isFound()) {
        ray.enter = last.t;
    } else if (const std::uint32_t cut = objectAt(volume, layer.zeroIsEmpty, ray.at(ray.enter)).object;
               cut != noObject) {
        return {ray.enter, cut};
    }
    SurfaceHit hit = findEntry(volume, layer, ray, last.isFound() ? last.object : noObject);
    if (!hit.isFound()) return hit;
    float outside = std::max(hit.t - rayStep, ray.enter);
    for (int halving = 0; halving < 4; ++halving) {
        const float middle = (outside + hit.t) / 2;
        (objectAt(volume, layer.zeroIsEmpty, ray.at(middle)).object == hit.object ? hit.t : outside) = middle;
    }
    return hit;
}

/// The weights of a smooth window over seven texels along one axis, and their derivatives.
struct NormalTaps {
    static constexpr int count = 7;

    ALWAYS_INLINE explicit NormalTaps(float fromFirstCentre) {
        float sum = 0;
        float sumOfSlopes = 0;
        UNROLL
        for (int tap = 0; tap < count; ++tap) {
            const float offset = (static_cast<float>(tap) - fromFirstCentre) * (2.0F / count);
            const float bell = 1 - (offset * offset);
            weights[tap] = bell * bell;
            slopes[tap] = offset * bell;
            sum += weights[tap];
            sumOfSlopes += slopes[tap];
        }
        // The slopes must add up to 0, or the inside of an object would have a gradient.
        const float excess = sumOfSlopes / sum;
        UNROLL
        for (int tap = 0; tap < count; ++tap) slopes[tap] -= weights[tap] * excess;
    }

    std::array<float, count> weights{};
    std::array<float, count> slopes{};
};

/// The gradient of an object's blurred mask, at an even position.
template <class Volume>
ALWAYS_INLINE Float3 objectGradientAt(const Volume& volume, std::uint32_t object, const Float3& position) {
    constexpr int side = NormalTaps::count;
    constexpr Float3 half{0.5F, 0.5F, 0.5F};
    const Float3 at = volume.stored(position);
    const Int3 corner = floorOf(at) - Int3{side / 2, side / 2, side / 2};
    const Float3 within = at - corner.as<float>() - half;
    const NormalTaps alongX(within.x);
    const NormalTaps alongY(within.y);
    const NormalTaps alongZ(within.z);
    Float3 gradient;
    for (int z = 0; z < side; ++z) {
        const auto values = volume.template box<side, side, 1>(corner + Int3{0, 0, z});
        Float3 plane;
        UNROLL
        for (int y = 0; y < side; ++y) {
            float weight = 0;
            float slope = 0;
            UNROLL
            for (int x = 0; x < side; ++x) {
                const bool isOwn = sameBits<std::uint32_t>(values[(y * side) + x]) == object;
                weight += isOwn ? alongX.weights[x] : 0;
                slope += isOwn ? alongX.slopes[x] : 0;
            }
            plane = plane +
                    Float3{slope * alongY.weights[y], weight * alongY.slopes[y], weight * alongY.weights[y]};
        }
        gradient = gradient + (plane * Float3{alongZ.weights[z], alongZ.weights[z], alongZ.slopes[z]});
    }
    return gradient * (volume.stored(position + half) - volume.stored(position - half));
}

/// A normal of an object's surface, of any length, in the eye's space.
template <class Volume>
ALWAYS_INLINE Float3 objectNormalAt(const Volume& volume, const Ray& ray, const SurfaceHit& hit) {
    if (hit.t == ray.enter) return ray.cutNormal;
    Float3 normal =
        volume.grid.eyeToTexel.gradientBefore(objectGradientAt(volume, hit.object, ray.at(hit.t)));
    // At a silhouette the smooth normal may point away from the eye, and must not be turned over.
    normal.z = std::max(normal.z, 0.01F * normOf(normal));
    return normal;
}

ALWAYS_INLINE Rgba objectColourOf(const RayLayer& layer, const SurfaceHit& hit) {
    const auto value = sameBits<float>(hit.object);
    if (layer.kind == RayLayer::Kind::MappedObjects) return colourOf(layer, layer.range(value));
    return {floats::labelLight(value, 0), floats::labelLight(value, 1), floats::labelLight(value, 2), 1};
}

/// The centre of the texel of an object that is nearest to a hit, in the eye's space.
template <class Volume>
ALWAYS_INLINE Float3 pointInside(const Volume& volume, const RayLayer& layer, const Float3& position) {
    const RayGrid& grid = volume.grid;
    const Float3 last = volume.stored(grid.size);
    Float3 centre = objectAt(volume, layer.zeroIsEmpty, position).texel.template as<float>();
    UNROLL
    for (int axis = 0; axis < 3; ++axis)
        centre[axis] = std::min(std::max(centre[axis] + 0.5F, 0.5F), last[axis] - 0.5F);
    return grid.eyeToTexel.inverted()(grid.uneven.even(centre));
}

}  // namespace texelscope
