#pragma once

#include "core/data/geometry/FieldGrid.h"
#include "core/kernels/HostDevice.h"
#include "core/kernels/Scrambled.h"

// A `Field` gives the trilinear vector at a position: `field(position)`.

namespace texelscope {

/// An even position in texels, or a stored one for a particle between steps. Two make a line, which is left
/// out if their weights are negative.
struct alignas(16) PathVertex {
    Float3 position;
    /// The speed at the vertex, or the age of a particle between steps.
    float weight = -1;
};

/// Streamlines, or one step of particles.
struct Paths {
    constexpr bool areParticles() const { return segments == 0; }
    constexpr std::int64_t vertices() const {
        return std::int64_t{2} * count * (areParticles() ? 1 : 2 * segments);
    }
    bool operator==(const Paths&) const = default;

    int count = 0;
    /// The box that paths start in. Paths prefer places where the speed is at least `brisk`, and end where it
    /// is under a tenth of that.
    Float3 seedLow;
    Float3 seedHigh;
    float brisk = 0;
    /// How many texels a streamline goes each way.
    int segments = 0;
    /// The duration of the particles' step, and the blend fraction of the next frame at the step's start and
    /// end.
    float duration = 0;
    float blendBefore = 0;
    float blendAfter = 0;
    /// Counts the steps. At 0 all particles are made anew.
    std::uint32_t tick = 0;
};

/// One fourth-order Runge-Kutta step. `slopeAt` takes a position and the fraction of the step that is done.
template <class SlopeAt>
ALWAYS_INLINE Float3 rungeKutta(const Float3& from, const Float3& first, float step, const SlopeAt& slopeAt) {
    const Float3 second = slopeAt(from + (first * (step / 2)), 0.5F);
    const Float3 third = slopeAt(from + (second * (step / 2)), 0.5F);
    const Float3 fourth = slopeAt(from + (third * step), 1.0F);
    return from + ((first + ((second + third) * 2) + fourth) * (step / 6));
}

template <class Field>
struct PathTracer {
    static constexpr std::uint32_t lifetime = 240;

    /// Whether a position is inside the grid. A NaN position is not.
    constexpr bool isInside(const Float3& at) const {
        const Float3 room = grid.size.template as<float>() - at;
        return at.x >= 0 && at.y >= 0 && at.z >= 0 && room.x >= 0 && room.y >= 0 && room.z >= 0;
    }

    ALWAYS_INLINE Float3 vectorAt(const Float3& at, float done) const {
        if (std::isnan(at.x + at.y + at.z)) return at;
        const float blend = paths.blendBefore + ((paths.blendAfter - paths.blendBefore) * done);
        const Float3 now = field(at);
        return blend == 0 ? now : now + ((next(at) - now) * blend);
    }

    ALWAYS_INLINE Float3 inTexels(const Float3& at, const Float3& vector) const {
        return std::isnan(vector.x + vector.y + vector.z) ? Float3{NAN, NAN, NAN} : grid.inTexels(at, vector);
    }

    ALWAYS_INLINE Float3 seed(std::uint32_t key, int tries) const {
        Float3 at;
        for (int attempt = 0; attempt < tries; ++attempt) {
            UNROLL
            for (int axis = 0; axis < 3; ++axis) {
                key = scrambled(key + 0x9e37'79b9U);
                at[axis] = paths.seedLow[axis] + ((paths.seedHigh[axis] - paths.seedLow[axis]) *
                                                  static_cast<float>(key >> 8U) / (1U << 24U));
            }
            if (const Float3 vector = vectorAt(at, 0); vector.dot(vector) >= paths.brisk * paths.brisk) break;
        }
        return at;
    }

    /// Half of a streamline: with the flow for an even index, and against it for an odd one.
    ALWAYS_INLINE void streamline(int index, PathVertex* vertices) const {
        const float step = index % 2 == 0 ? 0.5F : -0.5F;
        const auto headingOf = [&](const Float3& at, const Float3& vector) {
            const Float3 texels = inTexels(at, vector);
            // Metres on the Earth are so small a part of a texel that a square could underflow.
            const Float3 scaled = texels / (std::abs(texels.x) + std::abs(texels.y) + std::abs(texels.z));
            return scaled / std::sqrt(scaled.dot(scaled));
        };
        const auto slopeAt = [&](const Float3& at, float) { return headingOf(at, vectorAt(at, 0)); };
        PathVertex* const out = vertices + (std::int64_t{2} * index * paths.segments);
        Float3 at = seed(index / 2, 64);
        Float3 vector = vectorAt(at, 0);
        int segment = 0;
        for (; segment < paths.segments; ++segment) {
            const PathVertex from{grid.evenPosition(at), std::sqrt(vector.dot(vector))};
            for (int half = 0; half < 2; ++half) {
                at = rungeKutta(at, headingOf(at, vector), step, slopeAt);
                vector = vectorAt(at, 0);
            }
            const float speed = std::sqrt(vector.dot(vector));
            const bool goesOn = isInside(at) && speed > paths.brisk / 10;
            if (!goesOn) break;
            out[std::int64_t{2} * segment] = from;
            out[(std::int64_t{2} * segment) + 1] = {grid.evenPosition(at), speed};
        }
        for (int vertex = 2 * segment; vertex < 2 * paths.segments; ++vertex) out[vertex] = {};
    }

    /// Moves a particle, and draws it as a line from where it would have been a few steps ago.
    ALWAYS_INLINE void advance(int index, PathVertex* particles, PathVertex* vertices) const {
        constexpr float tailSteps = 5;
        const std::uint32_t key = scrambled(index) + paths.tick;
        PathVertex particle = paths.tick == 0 ? PathVertex() : particles[index];
        // Particles are born at random ages, so that they do not all end at once.
        if (particle.weight < 0)
            particle = {seed(key, 6), static_cast<float>(scrambled(key) % (lifetime / 2))};
        const Float3 vector = vectorAt(particle.position, 0);
        const Float3 to =
            rungeKutta(particle.position, inTexels(particle.position, vector), paths.duration,
                       [&](const Float3& at, float done) { return inTexels(at, vectorAt(at, done)); });
        const float speed = std::sqrt(vector.dot(vector));
        const bool lives = isInside(to) && speed > paths.brisk / 10 && particle.weight < lifetime;
        particles[index] = {to, lives ? particle.weight + 1 : -1};
        vertices[std::int64_t{2} * index] =
            lives ? PathVertex{grid.evenPosition(to - ((to - particle.position) * tailSteps)), speed}
                  : PathVertex();
        vertices[(std::int64_t{2} * index) + 1] =
            lives ? PathVertex{grid.evenPosition(to), speed} : PathVertex();
    }

    /// The number of threads, each of which calls `run` with its own index.
    constexpr int threads() const { return paths.areParticles() ? paths.count : 2 * paths.count; }
    ALWAYS_INLINE void run(int index, PathVertex* particles, PathVertex* vertices) const {
        if (paths.areParticles())
            advance(index, particles, vertices);
        else
            streamline(index, vertices);
    }

    Field field;
    Field next;
    GridView grid;
    Paths paths;
};

}  // namespace texelscope
