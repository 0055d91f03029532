#pragma once

#include "core/kernels/blocks/Bc6h.h"
#include "core/kernels/blocks/Fit.h"

namespace texelscope::fitting {

/// The value on BC6H's scale of 16 bits that decodes to a half. The scale is nearly logarithmic, so the
/// encoder keeps relative errors small. NaN becomes 0, and infinity the largest half. So do negative values
/// unless the format is signed.
constexpr int bc6hValueOf(int halfBits, bool isSigned) {
    const bool isNegative = (halfBits & 0x8000) != 0;
    const int size = halfBits & 0x7fff;
    if (size == 0 || size > 0x7c00 || (isNegative && !isSigned)) return 0;
    const int value = ((((2 * std::min(size, 0x7bff)) + 1) * (isSigned ? 16 : 32)) + 15) / 31;
    return isNegative ? -value : value;
}

/// Rounds lines to the endpoints of whichever mode moves them least, and notes that mode in the fit.
template <class Real>
struct Bc6hRounding {
    template <int Subsets>
    ALWAYS_INLINE void operator()(Fit<Real, 3, Subsets>& fit) const {
        startNearFirstTexel(fit.lines[0]);
        const auto wanted = fit.lines;
        Real least = everywhere<Real>(hugeError);
        for (int index = Subsets == 2 ? 0 : bc6hModesOfTwo;
             index < (Subsets == 2 ? bc6hModesOfTwo : bc6hModeCount); ++index) {
            auto lines = wanted;
            const Real error = roundTo(bc6hMode(index), lines);
            const Mask<Real> isBetter = error < least;
            UNROLL for (int subset = 0; subset < Subsets; ++subset)
                UNROLL for (int channel = 0; channel < 3; ++channel) {
                Line<Real, 3>& line = fit.lines[subset];
                line.from[channel] = isBetter ? lines[subset].from[channel] : line.from[channel];
                line.to[channel] = isBetter ? lines[subset].to[channel] : line.to[channel];
            }
            fit.mode = isBetter ? everywhere<Real>(static_cast<float>(index)) : fit.mode;
            least = lesser(least, error);
        }
    }

    /// The first texel's index needs a leading 0. Its line cannot be reversed once the others are differences
    /// from its start.
    ALWAYS_INLINE void startNearFirstTexel(Line<Real, 3>& line) const {
        Real lead{};
        UNROLL for (int channel = 0; channel < 3; ++channel) lead +=
            squared(line.from[channel] - first[channel]) - squared(line.to[channel] - first[channel]);
        UNROLL for (int channel = 0; channel < 3; ++channel) {
            const Real from = line.from[channel];
            line.from[channel] = lead > 0 ? line.to[channel] : from;
            line.to[channel] = lead > 0 ? from : line.to[channel];
        }
    }

    /// Rounds lines to one mode, and returns the sum of the squares of how far their endpoints moved.
    template <std::size_t Subsets>
    ALWAYS_INLINE Real roundTo(const Bc6hMode& mode, std::array<Line<Real, 3>, Subsets>& lines) const {
        const auto step = static_cast<float>(1 << (16 - mode.precision()));
        const float half = step > 1 ? step / 2 : 0;
        const float top = isSigned ? 32767 : 65535;
        const float last = ((top + 1) / step) - 1;
        Real error{};
        UNROLL for (int channel = 0; channel < 3; ++channel) {
            const auto reach =
                static_cast<float>(1 << (mode.storesDifferences() ? mode.widths[1][channel] - 1 : 20));
            Real base{};
            UNROLL for (std::size_t endpoint = 0; endpoint < 2 * Subsets; ++endpoint) {
                Real& value =
                    (endpoint % 2 == 0 ? lines[endpoint / 2].from : lines[endpoint / 2].to)[channel];
                const Real wanted = within(value, isSigned ? -top : 0, top);
                Real field =
                    within(nearest((wanted - within(wanted, -half, half)) * (1 / step)), -last, last);
                field = endpoint == 0 ? field : base + within(field - base, -reach, reach - 1);
                base = endpoint == 0 ? field : base;
                const Real sign = within(field, -1, 1);
                value = field * sign == last ? sign * top : (field * step) + (sign * half);
                error += squared(value - wanted);
            }
        }
        return error;
    }

    Colour<Real, 3> first;
    bool isSigned = false;
};

/// Finds the best block that it can for 16 texels, which are values of `bc6hValueOf`.
template <class Real>
class Bc6hEncoder {
public:
    HOST_DEVICE Bc6hEncoder(const Texels<Real, 3>& texels, bool isSigned, bool isThorough) {
        const Bc6hRounding<Real> rounding{texels.origin, isSigned};
        const auto ofOne = fitterOf<1>(texels, {15, 64, 7}, rounding);
        m_one = ofOne.refined(ofOne.principal(Whole<Real>{}), Whole<Real>{}, isThorough ? 3 : 1);
        constexpr int shapes = 32;
        ShapeRanking<Real> ranking;
        ranking.measure(texels, 2, shapes);
        m_two = fitterOf<2>(texels, {7, 64, 3}, rounding)
                    .searched(ranking, shapes, isThorough ? 10 : 2, isThorough ? 1 : 0, isThorough ? 2 : 0);
    }

    HOST_DEVICE BlockBits bitsIn(int lane) const {
        const auto pack = [lane](const auto& fit) {
            Bc6hBlock block{
                wholeInLane(fit.mode, lane), wholeInLane(fit.shape, lane), {}, fit.indicesIn(lane)};
            fit.copyEndpoints(lane, 0, block.endpoints);
            return block;
        };
        return packBc6h(wholeInLane(m_two.error < m_one.error, lane) != 0 ? pack(m_two) : pack(m_one));
    }

private:
    Fit<Real, 3, 1> m_one;
    Fit<Real, 3, 2> m_two;
};

}  // namespace texelscope::fitting
