#pragma once

#include "core/kernels/Coding.h"
#include "core/kernels/filters/Footprint.h"
#include <array>
#include <cmath>
#include <numbers>

namespace texelscope {

// NVIDIA's FLIP: how visible a difference is while two pictures alternate. It follows Andersson and others,
// "FLIP: A Difference Evaluator for Alternating Images" (2020) and "Visualizing Errors in Rendered High
// Dynamic Range Images" (2021), for 67 pixels per degree.

/// Raises a base that is not negative to a positive power. The host's version has no branch and no call, so
/// that loops over it become vectors.
ALWAYS_INLINE float raised(float base, float exponent) {
#ifdef __CUDA_ARCH__
    return exp2f(exponent * log2f(base));
#else
    // The base is a power of two times a mantissa between √½ and √2, whose logarithm is 2 atanh(s).
    const int octave = (sameBits<int>(base) - sameBits<int>(std::numbers::sqrt2_v<float> / 2)) >> 23;
    const auto mantissa = sameBits<float>(sameBits<int>(base) - (octave * (1 << 23)));
    const float s = (mantissa - 1) / (mantissa + 1);
    const float atanh = s * (1 + (s * s * ((1.0F / 3) + (s * s * (0.2F + (s * s * (1.0F / 7)))))));
    const float octaves =
        exponent * (static_cast<float>(octave) + (2 * std::numbers::log2e_v<float> * atanh));
    // Adding this constant leaves the nearest integer in a float's low bits.
    constexpr float rounder = 0x1.8p23F;
    const float shifted = octaves + rounder;
    const float t = (octaves - (shifted - rounder)) * std::numbers::ln2_v<float>;
    const float series =
        1 + (t * (1 + (t * (0.5F + (t * ((1.0F / 6) + (t * ((1.0F / 24) +
                                                            (t * ((1.0F / 120) + (t * (1.0F / 720))))))))))));
    const auto power = sameBits<float>(sameBits<unsigned>(series) + (sameBits<unsigned>(shifted) << 23U));
    return base > 1e-30F ? power : 0;
#endif
}

/// Clamps to between 0 and a limit. NaN becomes 0.
ALWAYS_INLINE float upTo(float limit, float value) {
    const float positive = value > 0 ? value : 0;
    return positive < limit ? positive : limit;
}

/// The map of FLIP's error, from 0 to 1. The inputs are a picture and its reference. For HDR, two more
/// hold the largest and the median luminance of the reference, from which `exposeFor` takes the exposures.
struct FlipError {
    /// How far the filters reach along x and y.
    static constexpr int reach = 10;
    /// The results of the filters along x, which those along y read.
    enum Plane : std::uint8_t { Light, RedGreen, WideBlue, NarrowBlue, Blurred, Slope, Bend, Planes };
    /// A filter's weights, from its middle outwards.
    using Taps = std::array<float, reach + 1>;

    /// How one of the two pictures holds its colours.
    struct Side {
        /// The channels of red, green and blue.
        Int3 channels;
        float white = 1;
        bool isSrgb = true;
    };

    /// What the eye makes of a pixel: its colour in CIELAB with Hunt's adjustment, and the strength of an
    /// edge and of a point.
    struct Appearance {
        Float3 colour;
        float edge;
        float point;
    };

    static std::array<Taps, Planes> usualTaps();
    static Footprint footprint() {
        return Footprint::halo({reach, reach, 0}, {reach, reach, 0}, Address::Clamp);
    }

    /// Spreads the exposures from the one that shows the brightest texel to the one that brightens the
    /// median.
    void exposeFor(double largestLuminance, double medianLuminance);

    /// The linear light of a stored value at an exposure, after HDR's tone mapping.
    template <bool IsHdr, bool IsSrgb>
    static ALWAYS_INLINE float lightOf(float value, float gain) {
        if constexpr (IsHdr) {
            // Narkowicz's fit to the curve of ACES, which NVIDIA applies to negative light too.
            const float x = 0.6F * std::copysign(upTo(1e6F, std::abs(value * gain)), value);
            return upTo(1, x * ((2.51F * x) + 0.03F) / ((x * ((2.43F * x) + 0.59F)) + 0.14F));
        }
        const float fraction = upTo(1, value * gain);
        if constexpr (!IsSrgb) return fraction;
        const float curved = raised((fraction + 0.055F) * (1 / 1.055F), 2.4F);
        return fraction <= 0.04045F ? fraction * (1 / 12.92F) : curved;
    }

    /// What `lightOf` multiplies a side's values by, at one of the exposures.
    HOST_DEVICE float gainOf(const Side& side, int exposure) const {
        return std::exp2(firstStops + (static_cast<float>(exposure) * stopsBetween)) / side.white;
    }

    /// Luminance, red against green, and yellow against blue: the paper's YCxCz without its factors.
    static ALWAYS_INLINE Float3 opponentOf(const Float3& light) {
        const Float3 xyz = whitenedXyzOf(light);
        return {xyz.y, xyz.x - xyz.y, xyz.y - xyz.z};
    }

    /// Filters along x. `at(component, offset)` reads the opponent colours of a row.
    template <class At>
    ALWAYS_INLINE std::array<float, Planes> across(const At& at) const {
        return {filtered<Light>(at, 0),      filtered<RedGreen>(at, 1), filtered<WideBlue>(at, 2),
                filtered<NarrowBlue>(at, 2), filtered<Blurred>(at, 0),  filtered<Slope>(at, 0),
                filtered<Bend>(at, 0)};
    }

    /// Filters along y. `at(plane, offset)` reads the results of `across` in a column.
    template <class At>
    ALWAYS_INLINE Appearance down(const At& at) const {
        const float y = filtered<Light>(at, Light);
        const Float3 xyz{y + filtered<RedGreen>(at, RedGreen), y,
                         y - filtered<WideBlue>(at, WideBlue) - filtered<NarrowBlue>(at, NarrowBlue)};
        const auto length = [](float first, float second) {
            return std::sqrt((first * first) + (second * second));
        };
        return {huntLabOf({upTo(1, xyz.dot({3.0803420F, -1.5373989F, -0.5429430F})),
                           upTo(1, xyz.dot({-0.9211785F, 1.8759301F, 0.0452484F})),
                           upTo(1, xyz.dot({0.0528813F, -0.2040112F, 1.1511299F}))}),
                length(filtered<Blurred>(at, Slope), filtered<Slope>(at, Blurred)),
                length(filtered<Blurred>(at, Bend), filtered<Bend>(at, Blurred))};
    }

    static ALWAYS_INLINE float errorBetween(const Appearance& one, const Appearance& other) {
        // The distance from green to blue, to the same power, is the largest.
        constexpr float largest = 41.276098F;
        constexpr float knee = 0.4F * largest;
        const Float3 gap = one.colour - other.colour;
        const float distance = raised(std::abs(gap.x) + std::sqrt((gap.y * gap.y) + (gap.z * gap.z)), 0.7F);
        const float colour = distance < knee ? distance * (0.95F / knee)
                                             : 0.95F + ((distance - knee) * (0.05F / (largest - knee)));
        const float edge = std::abs(one.edge - other.edge);
        const float point = std::abs(one.point - other.point);
        return raised(colour,
                      1 - std::sqrt((edge > point ? edge : point) * (std::numbers::sqrt2_v<float> / 2)));
    }

    std::array<Side, 2> sides;
    bool isHdr = false;
    /// The error is the largest over the exposures.
    int exposures = 1;
    float firstStops = 0;
    float stopsBetween = 0;
    std::array<Taps, Planes> taps = usualTaps();

private:
    /// CIE XYZ as fractions of white's.
    static ALWAYS_INLINE Float3 whitenedXyzOf(const Float3& light) {
        return {light.dot({0.4338953F, 0.3762423F, 0.1898624F}),
                light.dot({0.2126368F, 0.7151830F, 0.0721802F}),
                light.dot({0.0177524F, 0.1094656F, 0.8727819F})};
    }

    static ALWAYS_INLINE float labCurveOf(float fraction) {
        const float root = raised(fraction, 1.0F / 3);
        return fraction > 216.0F / 24389 ? root : (fraction * (841.0F / 108)) + (4.0F / 29);
    }

    static ALWAYS_INLINE Float3 huntLabOf(const Float3& light) {
        const Float3 xyz = whitenedXyzOf(light);
        const float y = labCurveOf(xyz.y);
        const float lightness = (116 * y) - 16;
        return {lightness, 5 * lightness * (labCurveOf(xyz.x) - y), 2 * lightness * (y - labCurveOf(xyz.z))};
    }

    template <Plane Filter, class At>
    ALWAYS_INLINE float filtered(const At& at, int source) const {
        // The weights of the first two filters are under a ten-millionth from 7 texels on.
        constexpr int last = Filter <= RedGreen ? 6 : reach - (Filter >= Blurred ? 1 : 0);
        float sum = taps[Filter][0] * at(source, 0);
        UNROLL for (int offset = 1; offset <= last; ++offset) sum +=
            taps[Filter][offset] *
            (at(source, offset) + (Filter == Slope ? -at(source, -offset) : at(source, -offset)));
        return sum;
    }
};

}  // namespace texelscope
