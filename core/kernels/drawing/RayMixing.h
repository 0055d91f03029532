#pragma once

#include "core/kernels/drawing/RayDepths.h"

// The march through several volumes at once. Each stride is as long as the finest of them allows.

namespace texelscope {

/// The part of a line of sight that is inside a volume.
struct VolumeStretch {
    float enter;
    float leave;
    float texelLength;
    bool startsInMatter;
};

template <class Volume>
class VolumeMixer {
public:
    /// `transmitted` has what each volume has let through of its own light so far, and is kept up to date.
    /// `stretches` has room for each volume.
    ALWAYS_INLINE VolumeMixer(const RayLayers<Volume>& layers, const Sightline& line, float* transmitted,
                              VolumeStretch* stretches)
        : m_layers(layers), m_line(line), m_transmitted(transmitted), m_stretches(stretches) {
        for (int index = 0; index < layers.volumeCount; ++index) {
            const Ray ray(layers.volumes[index].grid, line);
            const bool isMet = !ray.misses() && layers.looks[index].opacity > 0;
            m_stretches[index] = {isMet ? ray.distanceAt(ray.enter) : Span::endless,
                                  isMet ? ray.distanceAt(ray.leave) : -Span::endless, ray.eyeLength, false};
        }
    }

    ALWAYS_INLINE Sight gather(DepthProfile& profile) {
        m_from = Span::endless;
        for (int index = 0; index < m_layers.volumeCount; ++index)
            m_from = std::min(m_from, m_stretches[index].enter);
        float shortening = 1 - (m_line.jitter / segments);
        while (m_colour.alpha < 1 - nearlyNothing) {
            const float stride = strideAhead();
            if (stride == Span::endless) break;
            // The least stride is one that a float can still add.
            m_step = std::max(stride * shortening, 1e-3F + (std::abs(m_from) * 1e-5F)) / segments;
            shortening = 1;
            Depths all{};
            if (absorbAll(all)) cover(all, profile);
            m_from += m_step * segments;
        }
        return m_centre.of(m_colour.alpha < 1 - nearlyNothing ? m_colour : m_colour * (1 / m_colour.alpha));
    }

private:
    /// Eight samples bound seven segments, so no stride needs a value of the one before it.
    static constexpr int segments = strideSamples - 1;
    /// Each segment's optical depth in alpha, and its lit colour times that.
    using Depths = std::array<Rgba, segments>;

    /// The longest stride that no volume is too fine for. It is endless if none lies ahead.
    ALWAYS_INLINE float strideAhead() const {
        float stride = Span::endless;
        for (int index = 0; index < m_layers.volumeCount; ++index) {
            const VolumeStretch& own = m_stretches[index];
            if (own.leave > m_from)
                stride = std::min(stride, std::max(own.texelLength * rayStep * segments, own.enter - m_from));
        }
        return stride;
    }

    /// Adds every volume's matter in the stride to `all`. Returns whether there is any.
    ALWAYS_INLINE bool absorbAll(Depths& all) {
        bool hasMatter = false;
        int first = 0;
        Depths channels{};
        bool isSeen = false;
        for (int index = 0; index < m_layers.volumeCount; ++index) {
            isSeen |= absorbChannel(index, m_transmitted[first], channels);
            if (index + 1 < m_layers.volumeCount && m_layers.looks[index + 1].joinsPrevious) continue;
            if (isSeen) {
                mixIn(first, channels, all);
                channels = {};
            }
            hasMatter |= isSeen;
            isSeen = false;
            first = index + 1;
        }
        return hasMatter;
    }

    /// Adds a channel to those of its volume. Their light adds up, and the densest gives the optical depth.
    ALWAYS_INLINE bool absorbChannel(int index, float transmitted, Depths& channels) {
        const Volume& volume = m_layers.volumes[index];
        const RayLayer& layer = m_layers.looks[index];
        VolumeStretch& own = m_stretches[index];
        const auto placeOf = [&](int sample) {
            return std::min(std::max(m_from + (static_cast<float>(sample) * m_step), own.enter), own.leave);
        };
        if (placeOf(segments) <= placeOf(0) || transmitted < nearlyNothing) return false;
        const Float3 origin = volume.grid.eyeToTexel(m_line.origin);
        const Float3 direction = volume.grid.eyeToTexel.step(m_line.direction);
        const auto at = [&](float distance) { return origin + (direction * distance); };
        const float firstVisible = layer.firstVisible;
        if (isClear(layer, firstVisible, volume.extremesAt(at((placeOf(0) + placeOf(segments)) / 2))))
            return false;

        const Samples values =
            volume.template sample<strideSamples>([&](int sample) { return at(placeOf(sample)); });
        Depths unlit;
        float left = 1;
        float moment = 0;
        UNROLL
        for (int segment = 0; segment < segments; ++segment) {
            const float begin = placeOf(segment);
            const float end = placeOf(segment + 1);
            unlit[segment] =
                matterBetween(layer, firstVisible, values[segment], values[segment + 1]) * (end - begin);
            if (unlit[segment].alpha <= 0) continue;
            own.startsInMatter |= begin == own.enter;
            const float weight = left * (1 - std::exp(-unlit[segment].alpha));
            left -= weight;
            moment += weight * (begin + end) / 2;
        }
        if (left == 1) return false;
        const float centre = moment / (1 - left);
        const Lighting lighting = lightingAt(index, centre, at(centre), (1 - left) * (1 - m_colour.alpha));
        m_normal = lighting.normal;
        UNROLL
        for (int segment = 0; segment < segments; ++segment) {
            const float densest = std::max(channels[segment].alpha, unlit[segment].alpha);
            channels[segment] = channels[segment] + lighting(unlit[segment]);
            channels[segment].alpha = densest;
        }
        return true;
    }

    ALWAYS_INLINE Lighting lightingAt(int index, float distance, const Float3& position, float weight) const {
        const Volume& volume = m_layers.volumes[index];
        const RayLayer& layer = m_layers.looks[index];
        const VolumeStretch& own = m_stretches[index];
        if (own.startsInMatter && !layer.isSmoke && distance < own.enter + (cutTexels * own.texelLength))
            if (const Ray ray(volume.grid, m_line); ray.startsAtCut())
                return Lighting::of(ray.cutNormal, cutFirmness);
        return matterLightingAt(volume, layer, position, weight);
    }

    /// Applies a volume's opacity to its channels, and adds them to the other volumes.
    ALWAYS_INLINE void mixIn(int index, const Depths& channels, Depths& all) {
        const RayLayer& layer = m_layers.looks[index];
        float transmitted = m_transmitted[index];
        UNROLL
        for (int segment = 0; segment < segments; ++segment) {
            const float depth = channels[segment].alpha;
            if (depth <= 0) continue;
            if (layer.opacity == 1 && !layer.addsLight) {
                all[segment] = all[segment] + channels[segment];
                continue;
            }
            const float alpha = 1 - std::exp(-depth);
            const float faded = alpha * fadingOf(layer, transmitted);
            transmitted *= 1 - alpha;
            if (layer.addsLight) {
                const float weight = faded * (1 - m_colour.alpha);
                const float hidden = m_colour.alpha;
                m_colour = m_colour + (channels[segment] * (weight / depth));
                m_colour.alpha = hidden;
                m_centre.add(weight, middleOf(segment), m_normal);
            } else {
                all[segment] = all[segment] + (channels[segment] * (-std::log(1 - faded) / depth));
            }
        }
        m_transmitted[index] = transmitted;
    }

    ALWAYS_INLINE void cover(const Depths& all, DepthProfile& profile) {
        float total = 0;
        float moment = 0;
        UNROLL
        for (int segment = 0; segment < segments; ++segment) {
            const float depth = all[segment].alpha;
            if (depth <= 0) continue;
            const float alpha = 1 - std::exp(-depth);
            const float weight = alpha * (1 - m_colour.alpha);
            m_colour = m_colour + (all[segment] * (weight / depth));
            total += weight;
            moment += weight * middleOf(segment);
            profile.add(middleOf(segment), alpha);
        }
        if (total > 0) m_centre.add(total, moment / total, m_normal);
    }

    ALWAYS_INLINE float middleOf(int segment) const {
        return m_from + ((static_cast<float>(segment) + 0.5F) * m_step);
    }

    RayLayers<Volume> m_layers;
    Sightline m_line;
    float* m_transmitted;
    VolumeStretch* m_stretches;
    /// The distance at which the stride starts, and the length of its segments.
    float m_from = 0;
    float m_step = 0;
    Rgba m_colour;
    LightCentre m_centre;
    /// The normal of the matter that was lit last.
    Float3 m_normal;
};

}  // namespace texelscope
