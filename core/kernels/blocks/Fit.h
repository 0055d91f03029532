#pragma once

#include "core/kernels/blocks/Lines.h"

namespace texelscope::fitting {

// Rounds lines to what a format can store, gives each texel its step, and improves both in turn.

/// The values that a format has between two endpoints.
struct Ramp {
    constexpr static Ramp ofIndexBits(int bits) { return {static_cast<float>((1 << bits) - 1), 64}; }

    /// How far along its line an index is, from 0 to 1.
    template <class Real>
    ALWAYS_INLINE Real weightOf(const Real& index) const {
        return nearest(index * (parts / steps)) * (1 / parts);
    }

    /// The last index.
    float steps;
    /// Weights are multiples of one over this.
    float parts;
    /// The last index that the first texel may have.
    float firstSteps = steps;
};

template <class Real, int Channels, int Subsets>
struct Fit {
    HOST_DEVICE void takeWhere(const Mask<Real>& where, const Fit& other) {
        UNROLL for (int subset = 0; subset < Subsets; ++subset)
            UNROLL for (int channel = 0; channel < Channels; ++channel) {
            lines[subset].from[channel] =
                where ? other.lines[subset].from[channel] : lines[subset].from[channel];
            lines[subset].to[channel] = where ? other.lines[subset].to[channel] : lines[subset].to[channel];
        }
        UNROLL for (int texel = 0; texel < 16; ++texel) indices[texel] =
            where ? other.indices[texel] : indices[texel];
        shape = where ? other.shape : shape;
        mode = where ? other.mode : mode;
        error = where ? other.error : error;
    }
    ALWAYS_INLINE void takeIfBetter(const Fit& other) { takeWhere(other.error < error, other); }

    /// Copies the lines of one lane to the channels from `first` on.
    HOST_DEVICE void copyEndpoints(int lane, int first, BlockEndpoints& endpoints) const {
        UNROLL for (std::size_t subset = 0; subset < Subsets; ++subset)
            UNROLL for (int channel = 0; channel < Channels; ++channel) {
            endpoints[2 * subset][first + channel] = wholeInLane(lines[subset].from[channel], lane);
            endpoints[(2 * subset) + 1][first + channel] = wholeInLane(lines[subset].to[channel], lane);
        }
    }
    HOST_DEVICE BlockIndices indicesIn(int lane) const {
        BlockIndices own{};
        UNROLL for (int texel = 0; texel < 16; ++texel) own[texel] = wholeInLane(indices[texel], lane);
        return own;
    }

    std::array<Line<Real, Channels>, Subsets> lines{};
    std::array<Real, 16> indices{};
    Real shape{};
    Real mode{};
    /// The sum of the squared errors.
    Real error = Real{} + hugeError;
};

template <class Real, std::size_t Channels>
ALWAYS_INLINE void takeWhere(const Mask<Real>& where, const std::array<Real, Channels>& from,
                             std::array<Real, Channels>& to) {
    UNROLL for (std::size_t channel = 0; channel < Channels; ++channel) to[channel] =
        where ? from[channel] : to[channel];
}

/// Gives each texel the nearest step of its subset's line, and sums the errors of what a decoder would give.
template <class Real, int Channels, int Subsets>
HOST_DEVICE void chooseIndices(const Texels<Real, Channels>& texels, const Whole<Real>& pattern,
                               const Ramp& ramp, Fit<Real, Channels, Subsets>& fit) {
    std::array<Colour<Real, Channels>, Subsets> starts;
    std::array<Colour<Real, Channels>, Subsets> spans;
    std::array<Real, Subsets> scales;
    UNROLL for (int subset = 0; subset < Subsets; ++subset) {
        UNROLL for (int channel = 0; channel < Channels; ++channel) {
            starts[subset][channel] = fit.lines[subset].from[channel] - texels.origin[channel];
            spans[subset][channel] = fit.lines[subset].to[channel] - fit.lines[subset].from[channel];
        }
        scales[subset] = ramp.steps / (dot(spans[subset], spans[subset]) + 1e-6F);
    }
    Real total{};
    UNROLL for (int texel = 0; texel < 16; ++texel) {
        Colour<Real, Channels> offset = starts[0];
        Colour<Real, Channels> span = spans[0];
        Real scale = scales[0];
        UNROLL for (int subset = 1; subset < Subsets; ++subset) {
            const Mask<Real> own = isIn(pattern, texel, subset);
            takeWhere(own, starts[subset], offset);
            takeWhere(own, spans[subset], span);
            scale = own ? scales[subset] : scale;
        }
        UNROLL for (int channel = 0; channel < Channels; ++channel) offset[channel] =
            texels.offsets[texel][channel] - offset[channel];
        const Real index =
            nearest(within(dot(offset, span) * scale, 0, texel == 0 ? ramp.firstSteps : ramp.steps));
        const Real weight = ramp.weightOf(index);
        Real error{};
        // Decoders round halves up.
        UNROLL for (int channel = 0; channel < Channels; ++channel) error +=
            squared(nearest((span[channel] * weight) + 0x1p-8F) - offset[channel]);
        if constexpr (Subsets == 1) error = isIn(pattern, texel, 0) ? error : Real{};
        total += error;
        fit.indices[texel] = index;
    }
    fit.error = total;
}

/// Moves each line to where it fits its texels best, by least squares, if they keep their indices.
template <class Real, int Channels, int Subsets>
HOST_DEVICE void refitLines(const Texels<Real, Channels>& texels, const Whole<Real>& pattern,
                            const Ramp& ramp, Fit<Real, Channels, Subsets>& fit) {
    UNROLL for (int subset = 0; subset < Subsets; ++subset) {
        Real count{};
        Real weights{};
        Real squares{};
        Colour<Real, Channels> sums{};
        Colour<Real, Channels> products{};
        UNROLL for (int texel = 0; texel < 16; ++texel) {
            const Real counts = isIn(pattern, texel, subset) ? everywhere<Real>(1) : Real{};
            const Real weight = ramp.weightOf(fit.indices[texel]) * counts;
            count += counts;
            weights += weight;
            squares += weight * weight;
            UNROLL for (int channel = 0; channel < Channels; ++channel) {
                sums[channel] += counts * texels.offsets[texel][channel];
                products[channel] += weight * texels.offsets[texel][channel];
            }
        }
        // If all texels have one index, the line keeps its direction and length.
        const Real determinant = (count * squares) - squared(weights);
        const Real inverse = 1 / greater(determinant, everywhere<Real>(1e-3F));
        const Real share = 1 / greater(count, everywhere<Real>(1));
        Line<Real, Channels>& line = fit.lines[subset];
        UNROLL for (int channel = 0; channel < Channels; ++channel) {
            const Real span = determinant > 1e-3F
                                  ? ((count * products[channel]) - (weights * sums[channel])) * inverse
                                  : line.to[channel] - line.from[channel];
            line.from[channel] = texels.origin[channel] + ((sums[channel] - (weights * span)) * share);
            line.to[channel] = line.from[channel] + span;
        }
    }
}

/// What to fit, and how a format stores it. `round` brings the lines of a fit to values that can be stored.
template <class Real, int Channels, int Subsets, class Round>
struct Fitter {
    using Result = Fit<Real, Channels, Subsets>;

    HOST_DEVICE Result principal(const Whole<Real>& pattern) const {
        Result fit;
        UNROLL for (int subset = 0; subset < Subsets; ++subset) fit.lines[subset] =
            principalLine(texels, pattern, subset);
        return fit;
    }

    /// The best of some lines as they are rounded, and of as many refits.
    HOST_DEVICE Result refined(Result fit, const Whole<Real>& pattern, int refits) const {
        Result best;
        for (int pass = 0; pass <= refits; ++pass) {
            if (pass > 0) refitLines(texels, pattern, ramp, fit);
            round(fit);
            chooseIndices(texels, pattern, ramp, fit);
            best.takeIfBetter(fit);
        }
        return best;
    }

    /// Tries the best `tries` shapes of a ranking with `early` refits, and gives the best of them `late`
    /// more.
    HOST_DEVICE Result searched(ShapeRanking<Real>& ranking, int shapes, int tries, int early,
                                int late) const {
        ranking.restart(shapes, ramp.steps);
        Result best;
        for (int attempt = 0; attempt <= tries; ++attempt) {
            Result fit = best;
            if (attempt < tries) fit.shape = ranking.next();
            const Whole<Real> pattern = patternOf(Subsets, fit.shape);
            if (attempt < tries)
                fit.lines = principal(pattern).lines;
            else
                refitLines(texels, pattern, ramp, fit);
            best.takeIfBetter(refined(fit, pattern, attempt < tries ? early : late));
        }
        return best;
    }

    const Texels<Real, Channels>& texels;
    Ramp ramp;
    Round round;
};

template <int Subsets, class Real, int Channels, class Round>
ALWAYS_INLINE Fitter<Real, Channels, Subsets, Round> fitterOf(const Texels<Real, Channels>& texels,
                                                              const Ramp& ramp, const Round& round) {
    return {texels, ramp, round};
}

/// The byte that a field of some bits is widened to.
template <class Real>
ALWAYS_INLINE Real byteOfField(const Real& field, int bits) {
    const auto count = static_cast<float>(1 << bits);
    return nearest((field * (256 * (count + 1) / (count * count))) - 0.499F);
}

/// The nearest byte that a field of some bits can be widened to.
template <class Real>
ALWAYS_INLINE Real storableByte(const Real& value, int bits) {
    return byteOfField(nearest(within(value, 0, 255) * (static_cast<float>((1 << bits) - 1) / 255)), bits);
}

/// A line whose step at a third of its length is as near to the mean of some texels as fields of these widths
/// allow. It serves flat blocks, whose colour is seldom an endpoint.
template <class Real>
HOST_DEVICE Line<Real, 3> lineThroughMean(const Texels<Real, 3>& texels, const Whole<Real>& pattern,
                                          const std::array<int, 3>& bits) {
    const Colour<Real, 3> mean = scatterOf(texels, pattern, 0).mean();
    Line<Real, 3> line{};
    UNROLL for (int channel = 0; channel < 3; ++channel) {
        const Real wanted = texels.origin[channel] + mean[channel];
        Real least = everywhere<Real>(hugeError);
        for (const float fields : {0.0F, -1.0F, 1.0F}) {
            const Real from =
                storableByte(wanted + (fields * static_cast<float>(256 >> bits[channel])), bits[channel]);
            const Real to = storableByte((3 * wanted) - (2 * from), bits[channel]);
            const Real error = squared(nearest(from + ((to - from) / 3)) - wanted);
            line.from[channel] = error < least ? from : line.from[channel];
            line.to[channel] = error < least ? to : line.to[channel];
            least = lesser(least, error);
        }
    }
    return line;
}

}  // namespace texelscope::fitting
