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
template <class Real>
ALWAYS_INLINE Whole<Real> storedIndexOf(const Real& step, const Real& steps) {
    const Real between = step == 0 ? step : step + 1;
    return convertedLanes<Whole<Real>>(step == steps ? everywhere<Real>(1) : between);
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
    HOST_DEVICE ColourEncoder(const Texels<Real, 4>& texels, bool isBc1, bool isThorough) {
        const Whole<Real> transparent =
            isBc1 ? patternWithout<Real>([&](int texel) { return texels.valueOf(texel, 3) < 128; })
                  : Whole<Real>{};
        Fit<Real, 3, 1> best;
        const Texels<Real, 3> colours = texels.template picked<3>({0, 1, 2});
        const Mask<Real> isOpaque = transparent == 0;
        const Line<Real, 3> principal = principalLine(colours, transparent, 0);
        // Four colours from the principal axis, four from the mean, and three. A fit's mode is its number of
        // steps.
        const int variants = (isBc1 && isThorough) || inAnyLane(!isOpaque) ? 3 : 2;
        const int refits = isThorough ? 2 : 1;
        for (int variant = 0; variant < variants; ++variant) {
            const float steps = variant < 2 ? 3 : 2;
            const auto fitter = fitterOf<1>(colours, {steps, steps}, Rounding565());
            Fit<Real, 3, 1> fit{{variant == 1 ? lineThroughMean(colours, transparent, {5, 6, 5}) : principal},
                                {},
                                {},
                                everywhere<Real>(steps)};
            fit = fitter.refined(fit, transparent, variant == 1 ? 0 : refits);
            if (isThorough) nudgeEndpoints<Real, 3>(fitter, transparent, {8.25F, 4, 8.25F}, fit);
            const Real ifOpaque = variant < 2 || isThorough ? fit.error : everywhere<Real>(hugeError);
            const Real ifNot = variant == 2 ? fit.error : everywhere<Real>(hugeError);
            fit.error = isOpaque ? ifOpaque : ifNot;
            best.takeIfBetter(fit);
        }
        pack(best, transparent);
    }

    HOST_DEVICE std::uint64_t bitsIn(int lane) const {
        return static_cast<std::uint32_t>(wholeInLane(m_endpoints, lane)) |
               (std::uint64_t{static_cast<std::uint32_t>(wholeInLane(m_indices, lane))} << 32U);
    }

private:
    HOST_DEVICE void pack(const Fit<Real, 3, 1>& fit, const Whole<Real>& transparent) {
        const auto packed = [](const Colour<Real, 3>& colour) {
            const auto byte = [&](int channel) { return convertedLanes<Whole<Real>>(colour[channel]); };
            return (byte(0) >> 3 << 11) | (byte(1) >> 2 << 5) | (byte(2) >> 3);
        };
        const Whole<Real> from = packed(fit.lines[0].from);
        const Whole<Real> to = packed(fit.lines[0].to);
        // The order of the endpoints tells the two modes apart.
        const Mask<Real> reverses = fit.mode == 3 ? from < to : from > to;
        m_endpoints = reverses ? to | (from << 16) : from | (to << 16);
        m_indices = transparent | (transparent << 1);
        UNROLL for (int texel = 0; texel < 16; ++texel) {
            const Real step = reverses ? fit.mode - fit.indices[texel] : fit.indices[texel];
            m_indices |= storedIndexOf(step, fit.mode) << (2 * texel);
        }
    }

    Whole<Real> m_endpoints{};
    Whole<Real> m_indices{};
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
        Fit<Real, 1, 1> best;
        // A line has seven steps, or five beside the two ends of the range. A fit's mode is its number of
        // steps.
        for (const float steps : {7.0F, 5.0F}) {
            const Whole<Real> pattern = steps == 5 ? extremes : Whole<Real>{};
            if (steps == 5 && !isThorough && !inAnyLane(extremes != 0)) break;
            const auto fitter = fitterOf<1>(texels, {steps, steps}, rounding);
            Fit<Real, 1, 1> fit{{principalLine(texels, pattern, 0)}, {}, {}, everywhere<Real>(steps)};
            fit = fitter.refined(fit, pattern, isThorough ? 2 : 1);
            if (isThorough) nudgeEndpoints<Real, 1>(fitter, pattern, {1}, fit);
            UNROLL for (int texel = 0; texel < 16; ++texel) {
                const Real fixed = texels.valueOf(texel, 0) > 0 ? everywhere<Real>(7) : everywhere<Real>(6);
                fit.indices[texel] = isIn(pattern, texel, 0) ? fit.indices[texel] : fixed;
            }
            if (steps == 5 && !isThorough) ruleOutWithout(extremes, fit);
            best.takeIfBetter(fit);
        }
        pack(best);
    }

    HOST_DEVICE std::uint64_t bitsIn(int lane) const {
        const auto field = [lane](const Whole<Real>& bits) {
            return static_cast<std::uint64_t>(wholeInLane(bits, lane));
        };
        return field(m_endpoints) | (field(m_indices[0]) << 16U) | (field(m_indices[1]) << 40U);
    }

private:
    /// Without texels at the ends of the range, five steps are seldom better than seven.
    HOST_DEVICE static void ruleOutWithout(const Whole<Real>& extremes, Fit<Real, 1, 1>& fit) {
        fit.error = extremes != 0 ? fit.error : everywhere<Real>(hugeError);
    }

    HOST_DEVICE void pack(const Fit<Real, 1, 1>& fit) {
        const auto from = convertedLanes<Whole<Real>>(fit.lines[0].from[0]);
        const auto to = convertedLanes<Whole<Real>>(fit.lines[0].to[0]);
        const Mask<Real> reverses = fit.mode == 7 ? from < to : from > to;
        m_endpoints = reverses ? (to & 255) | ((from & 255) << 8) : (from & 255) | ((to & 255) << 8);
        UNROLL for (int texel = 0; texel < 16; ++texel) {
            const Real step = fit.indices[texel];
            const Whole<Real> onLine = storedIndexOf(reverses ? fit.mode - step : step, fit.mode);
            m_indices[texel / 8] |= (step > fit.mode ? convertedLanes<Whole<Real>>(step) : onLine)
                                    << (3 * (texel % 8));
        }
    }

    Whole<Real> m_endpoints{};
    /// The indices of eight texels each.
    std::array<Whole<Real>, 2> m_indices{};
};

}  // namespace texelscope::fitting
