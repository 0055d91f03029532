#pragma once

#include "core/kernels/blocks/Bc7.h"
#include "core/kernels/blocks/Fit.h"

namespace texelscope::fitting {

/// Rounds lines to the endpoints of a BC7 mode, with the P-bits that move them least.
template <class Real>
struct Bc7Rounding {
    template <int Channels, int Subsets>
    ALWAYS_INLINE void operator()(Fit<Real, Channels, Subsets>& fit) const {
        UNROLL for (Line<Real, Channels>& line : fit.lines) {
            if (parityShare == 0) {
                UNROLL for (Real& value : line.from) value = storableByte(value, bits);
                UNROLL for (Real& value : line.to) value = storableByte(value, bits);
                continue;
            }
            Line<Real, Channels> even = line;
            const Real fromGain = roundWithParity(0, even.from) - roundWithParity(1, line.from);
            const Real toGain = roundWithParity(0, even.to) - roundWithParity(1, line.to);
            const Real sharing = everywhere<Real>(parityShare == 2 ? 1 : 0);
            const Mask<Real> isFromOdd = needsOdd || fromGain + (sharing * toGain) > 0;
            const Mask<Real> isToOdd = needsOdd || toGain + (sharing * fromGain) > 0;
            UNROLL for (int channel = 0; channel < Channels; ++channel) {
                line.from[channel] = isFromOdd ? line.from[channel] : even.from[channel];
                line.to[channel] = isToOdd ? line.to[channel] : even.to[channel];
            }
        }
    }

    /// Rounds an endpoint, and returns the square of how far it moved.
    template <std::size_t Channels>
    ALWAYS_INLINE Real roundWithParity(float parity, std::array<Real, Channels>& endpoint) const {
        const auto last = static_cast<float>((1 << bits) - 1);
        Real error{};
        UNROLL for (Real& value : endpoint) {
            const Real field = nearest(within((value * ((last + 0.5F) / 255)) - (parity / 2), 0, last));
            const Real stored = byteOfField((2 * field) + parity, bits + 1);
            error += squared(stored - value);
            value = stored;
        }
        return error;
    }

    int bits = 0;
    int parityShare = 0;
    /// Whether the P-bits must be 1, without which alpha cannot be 255.
    Mask<Real> needsOdd{};
};

/// How hard the encoder tries.
struct Bc7Effort {
    /// The shapes to try in each mode that has any.
    std::array<int, bc7ModeCount> tries;
    /// The refits of each shape, and those of a mode's best.
    int early;
    int late;
    /// Whether modes 4 and 5 are tried with every rotation, and for opaque blocks too.
    bool rotates;
};

/// Finds the best block that it can for 16 texels of RGBA. An opaque block stays opaque.
template <class Real>
class Bc7Encoder {
public:
    HOST_DEVICE Bc7Encoder(const Texels<Real, 4>& texels, bool isThorough)
        : m_effort(isThorough ? Bc7Effort{{8, 24, 16, 16, 0, 0, 0, 24}, 2, 2, true}
                              : Bc7Effort{{1, 3, 1, 2, 0, 0, 0, 3}, 0, 1, false}) {
        Real alphaError{};
        UNROLL for (int texel = 0; texel < 16; ++texel) alphaError += squared(255 - texels.valueOf(texel, 3));
        const Mask<Real> isOpaque = alphaError == 0;
        tryOneLine(texels, isOpaque);
        trySeparateAlpha(texels, isOpaque);
        ShapeRanking<Real> ranking;
        if (inAnyLane(alphaError < m_best.error)) {
            const Texels<Real, 3> colours = texels.template picked<3>({0, 1, 2});
            tryShapes<2>(colours, {1, 3}, alphaError, ranking);
            tryShapes<3>(colours, {0, 2}, alphaError, ranking);
        }
        if (inAnyLane(!isOpaque))
            tryShapes<2>(texels, {7}, isOpaque ? everywhere<Real>(hugeError) : Real{}, ranking);
    }

    HOST_DEVICE BlockBits bitsIn(int lane) const {
        const int variant = wholeInLane(m_variant, lane);
        Bc7Block block{wholeInLane(m_best.mode, lane), wholeInLane(m_best.shape, lane), variant % 4,
                       variant >= 4};
        m_best.copyEndpoints(lane, 0, block.endpoints);
        block.colourIndices = m_best.indicesIn(lane);
        if (bc7Mode(block.mode).secondIndex > 0) {
            m_alpha.copyEndpoints(lane, 3, block.endpoints);
            block.alphaIndices = m_alpha.indicesIn(lane);
        }
        return packBc7(block);
    }

private:
    /// Keeps a fit wherever it is the best so far, and returns where that is.
    template <int Channels, int Subsets>
    HOST_DEVICE Mask<Real> offer(int mode, const Fit<Real, Channels, Subsets>& fit, const Real& otherError) {
        Fit<Real, 4, 3> wide{
            {}, fit.indices, fit.shape, everywhere<Real>(static_cast<float>(mode)), fit.error + otherError};
        UNROLL for (int subset = 0; subset < Subsets; ++subset)
            UNROLL for (int channel = 0; channel < Channels; ++channel) {
            wide.lines[subset].from[channel] = fit.lines[subset].from[channel];
            wide.lines[subset].to[channel] = fit.lines[subset].to[channel];
        }
        const Mask<Real> isBetter = wide.error < m_best.error;
        m_best.takeWhere(isBetter, wide);
        m_variant = isBetter ? Real{} : m_variant;
        return isBetter;
    }

    HOST_DEVICE void tryOneLine(const Texels<Real, 4>& texels, const Mask<Real>& isOpaque) {
        const auto fitter = fitterOf<1>(texels, Ramp::ofIndexBits(4), Bc7Rounding<Real>{7, 1, isOpaque});
        offer(6, fitter.refined(fitter.principal(Whole<Real>{}), Whole<Real>{}, m_effort.late + 1), Real{});
    }

    /// Tries modes 4 and 5, in which one channel has indices of its own.
    HOST_DEVICE void trySeparateAlpha(const Texels<Real, 4>& texels, const Mask<Real>& isOpaque) {
        const bool triesAll = m_effort.rotates || inAnyLane(!isOpaque);
        for (int rotation = 0; rotation < (m_effort.rotates ? 4 : 1); ++rotation) {
            const Texels<Real, 3> colours = texels.template picked<3>(
                {rotation == 1 ? 3 : 0, rotation == 2 ? 3 : 1, rotation == 3 ? 3 : 2});
            const Texels<Real, 1> alphas = texels.template picked<1>({(rotation + 3) % 4});
            // The first variant is mode 5 from the mean, which gives any flat colour exactly. Then come mode
            // 5, and mode 4 with each selector.
            for (int variant = rotation == 0 ? 0 : 1; variant < (triesAll ? 4 : 1); ++variant)
                tryVariant(colours, alphas, isOpaque, rotation, variant);
        }
    }

    ALWAYS_INLINE void tryVariant(const Texels<Real, 3>& colours, const Texels<Real, 1>& alphas,
                                  const Mask<Real>& isOpaque, int rotation, int variant) {
        const int number = variant < 2 ? 5 : 4;
        const Bc7Mode& mode = bc7Mode(number);
        const bool swaps = variant == 3;
        const int refits = variant == 0 ? 0 : m_effort.late + 1;
        const auto ofColour = fitterOf<1>(colours, Ramp::ofIndexBits(mode.colourIndexBits(swaps)),
                                          Bc7Rounding<Real>{mode.colour});
        const auto ofAlpha =
            fitterOf<1>(alphas, Ramp::ofIndexBits(mode.alphaIndexBits(swaps)), Bc7Rounding<Real>{mode.alpha});
        const Fit<Real, 1, 1> alpha =
            ofAlpha.refined(ofAlpha.principal(Whole<Real>{}), Whole<Real>{}, refits);
        const Fit<Real, 3, 1> start =
            variant == 0 ? Fit<Real, 3, 1>{{lineThroughMean(colours, Whole<Real>{}, {7, 7, 7})}}
                         : ofColour.principal(Whole<Real>{});
        const Real skipped = everywhere<Real>(variant == 0 || m_effort.rotates ? 0 : hugeError);
        const Mask<Real> isBetter = offer(number, ofColour.refined(start, Whole<Real>{}, refits),
                                          alpha.error + (isOpaque ? skipped : Real{}));
        m_alpha.takeWhere(isBetter, alpha);
        m_variant = isBetter ? everywhere<Real>(static_cast<float>(rotation + (swaps ? 4 : 0))) : m_variant;
    }

    template <int Subsets, int Channels>
    HOST_DEVICE void tryShapes(const Texels<Real, Channels>& texels, std::initializer_list<int> numbers,
                               const Real& otherError, ShapeRanking<Real>& ranking) {
        ranking.measure(texels, Subsets, shapeCount);
        for (const int number : numbers) {
            const Bc7Mode& mode = bc7Mode(number);
            const auto fitter = fitterOf<Subsets>(texels, Ramp::ofIndexBits(mode.index),
                                                  Bc7Rounding<Real>{mode.colour, mode.parityShare});
            offer(number,
                  fitter.searched(ranking, 1 << mode.shape, m_effort.tries[number], m_effort.early,
                                  m_effort.late),
                  otherError);
        }
    }

    Bc7Effort m_effort;
    Fit<Real, 4, 3> m_best;
    /// The channel that modes 4 and 5 keep apart.
    Fit<Real, 1, 1> m_alpha;
    /// The rotation, plus 4 if the indices are swapped.
    Real m_variant{};
};

}  // namespace texelscope::fitting
