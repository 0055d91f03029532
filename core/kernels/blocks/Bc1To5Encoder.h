#pragma once

#include "core/kernels/blocks/Fit.h"

namespace texelscope::fitting {

/// Moves each endpoint of a line by a step of each channel, in turn, wherever that lessens the error.
template <class Real, int Channels, class Round>
HOST_DEVICE void nudgeEndpoints(const Fitter<Real, Channels, 1, Round>& fitter, const Whole<Real>& pattern,
                                const std::array<float, Channels>& steps, Fit<Real, Channels, 1>& best) {
    constexpr int rounds = 2;
    for (int move = 0; move < rounds * Channels * 9; ++move) {
        const auto from = static_cast<float>((move % 3) - 1);
        const auto to = static_cast<float>((move / 3 % 3) - 1);
        if (from == 0 && to == 0) continue;
        Fit<Real, Channels, 1> fit = best;
        UNROLL for (int channel = 0; channel < Channels; ++channel) {
            if (channel != move / 9 % Channels) continue;
            fit.lines[0].from[channel] += from * steps[channel];
            fit.lines[0].to[channel] += to * steps[channel];
        }
        best.takeIfBetter(fitter.refined(fit, pattern, 0));
    }
}

/// The pattern that leaves out the texels for which a test holds.
template <class Real, class Test>
ALWAYS_INLINE Whole<Real> patternWithout(const Test& test) {
    Whole<Real> pattern{};
    UNROLL for (int texel = 0; texel < 16; ++texel) pattern |=
        test(texel) ? Whole<Real>{} + (1 << (2 * texel)) : Whole<Real>{};
    return pattern;
}

/// The stored index of a step along a line. The two endpoints come first, and then the steps between them.
constexpr int storedIndexOf(int step, int steps) {
    if (step == 0) return 0;
    return step == steps ? 1 : step + 1;
}

struct Rounding565 {
    template <class Real>
    ALWAYS_INLINE void operator()(Fit<Real, 3, 1>& fit) const {
        UNROLL for (int channel = 0; channel < 3; ++channel) {
            fit.lines[0].from[channel] = storableByte(fit.lines[0].from[channel], channel == 1 ? 6 : 5);
            fit.lines[0].to[channel] = storableByte(fit.lines[0].to[channel], channel == 1 ? 6 : 5);
        }
    }
};

/// Encodes the colours of BC1 or BC3. In BC1 a texel whose alpha is below a half becomes transparent.
template <class Real>
class ColourEncoder {
public:
    HOST_DEVICE ColourEncoder(const Texels<Real, 4>& texels, bool isBc1, bool isThorough)
        : m_transparent(isBc1
                            ? patternWithout<Real>([&](int texel) { return texels.valueOf(texel, 3) < 128; })
                            : Whole<Real>{}) {
        const Texels<Real, 3> colours = texels.template picked<3>({0, 1, 2});
        const Mask<Real> isOpaque = m_transparent == 0;
        const Line<Real, 3> principal = principalLine(colours, m_transparent, 0);
        // Four colours from the principal axis, four from the mean, and three. A fit's mode is its number of
        // steps.
        const int variants = (isBc1 && isThorough) || inAnyLane(!isOpaque) ? 3 : 2;
        for (int variant = 0; variant < variants; ++variant) {
            const float steps = variant < 2 ? 3 : 2;
            const auto fitter = fitterOf<1>(colours, {steps, steps}, Rounding565());
            Fit<Real, 3, 1> fit{
                {variant == 1 ? lineThroughMean(colours, m_transparent, {5, 6, 5}) : principal},
                {},
                {},
                everywhere<Real>(steps)};
            fit = fitter.refined(fit, m_transparent, variant == 1 ? 0 : 2);
            if (isThorough) nudgeEndpoints<Real, 3>(fitter, m_transparent, {8.25F, 4, 8.25F}, fit);
            const Real ifOpaque = variant < 2 || isThorough ? fit.error : everywhere<Real>(hugeError);
            const Real ifNot = variant == 2 ? fit.error : everywhere<Real>(hugeError);
            fit.error = isOpaque ? ifOpaque : ifNot;
            m_best.takeIfBetter(fit);
        }
    }

    HOST_DEVICE std::uint64_t bitsIn(int lane) const {
        BlockEndpoints ends{};
        m_best.copyEndpoints(lane, 0, ends);
        const auto packed = [](const DecodedTexel& colour) {
            return (colour[0] >> 3 << 11) | (colour[1] >> 2 << 5) | (colour[2] >> 3);
        };
        const int from = packed(ends[0]);
        const int to = packed(ends[1]);
        // The order of the endpoints tells the two modes apart.
        const int steps = wholeInLane(m_best.mode, lane);
        const bool reverses = steps == 3 ? from < to : from > to;
        BitWriter bits;
        bits.put(reverses ? to : from, 16);
        bits.put(reverses ? from : to, 16);
        const int transparent = wholeInLane(m_transparent, lane);
        UNROLL for (int texel = 0; texel < 16; ++texel) {
            const int step = wholeInLane(m_best.indices[texel], lane);
            bits.put(isIn(transparent, texel, 0) ? storedIndexOf(reverses ? steps - step : step, steps) : 3,
                     2);
        }
        return bits.bits()[0];
    }

private:
    Whole<Real> m_transparent;
    Fit<Real, 3, 1> m_best;
};

struct RampRounding {
    template <class Real>
    ALWAYS_INLINE void operator()(Fit<Real, 1, 1>& fit) const {
        fit.lines[0] = {{nearest(within(fit.lines[0].from[0], low, high))},
                        {nearest(within(fit.lines[0].to[0], low, high))}};
    }

    float low;
    float high;
};

/// Encodes one channel of BC3, BC4 or BC5.
template <class Real>
class RampEncoder {
public:
    HOST_DEVICE RampEncoder(const Texels<Real, 1>& texels, bool isSigned, bool isThorough) {
        const RampRounding rounding{isSigned ? -127.0F : 0, isSigned ? 127.0F : 255};
        const Whole<Real> extremes = patternWithout<Real>([&](int texel) {
            return texels.valueOf(texel, 0) <= rounding.low || texels.valueOf(texel, 0) >= rounding.high;
        });
        // A line has seven steps, or five beside the two ends of the range. A fit's mode is its number of
        // steps.
        for (const float steps : {7.0F, 5.0F}) {
            const Whole<Real> pattern = steps == 5 ? extremes : Whole<Real>{};
            const auto fitter = fitterOf<1>(texels, {steps, steps}, rounding);
            Fit<Real, 1, 1> fit{{principalLine(texels, pattern, 0)}, {}, {}, everywhere<Real>(steps)};
            fit = fitter.refined(fit, pattern, isThorough ? 2 : 1);
            if (isThorough) nudgeEndpoints<Real, 1>(fitter, pattern, {1}, fit);
            UNROLL for (int texel = 0; texel < 16; ++texel) {
                const Real fixed = texels.valueOf(texel, 0) > 0 ? everywhere<Real>(7) : everywhere<Real>(6);
                fit.indices[texel] = isIn(pattern, texel, 0) ? fit.indices[texel] : fixed;
            }
            m_best.takeIfBetter(fit);
        }
    }

    HOST_DEVICE std::uint64_t bitsIn(int lane) const {
        const int from = wholeInLane(m_best.lines[0].from[0], lane);
        const int to = wholeInLane(m_best.lines[0].to[0], lane);
        const int steps = wholeInLane(m_best.mode, lane);
        const bool reverses = steps == 7 ? from < to : from > to;
        BitWriter bits;
        bits.put(reverses ? to : from, 8);
        bits.put(reverses ? from : to, 8);
        UNROLL for (int texel = 0; texel < 16; ++texel) {
            const int step = wholeInLane(m_best.indices[texel], lane);
            bits.put(step > steps ? step : storedIndexOf(reverses ? steps - step : step, steps), 3);
        }
        return bits.bits()[0];
    }

private:
    Fit<Real, 1, 1> m_best;
};

}  // namespace texelscope::fitting
