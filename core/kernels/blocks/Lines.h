#pragma once

#include "core/kernels/blocks/Partitions.h"
#include "core/kernels/blocks/Wide.h"

namespace texelscope::fitting {

// Every format stores the texels of a subset as steps along a line between two endpoints. This finds those
// lines before any rounding.

template <class Real, int Channels>
using Colour = std::array<Real, Channels>;

template <class Real, int Channels>
struct Line {
    Colour<Real, Channels> from;
    Colour<Real, Channels> to;
};

/// A block's texels, which are integers. They are kept as offsets from the first, so that their squares keep
/// their digits.
template <class Real, int Channels>
struct Texels {
    ALWAYS_INLINE Real valueOf(int texel, int channel) const {
        return origin[channel] + offsets[texel][channel];
    }

    /// The texels of some channels, in the given order.
    template <int Count>
    HOST_DEVICE Texels<Real, Count> picked(const std::array<int, Count>& channels) const {
        Texels<Real, Count> some;
        UNROLL for (int place = 0; place < Count; ++place)
            UNROLL for (int channel = 0; channel < Channels; ++channel) {
            if (channel != channels[place]) continue;
            some.origin[place] = origin[channel];
            UNROLL for (int texel = 0; texel < 16; ++texel) some.offsets[texel][place] =
                offsets[texel][channel];
        }
        return some;
    }

    Colour<Real, Channels> origin;
    std::array<Colour<Real, Channels>, 16> offsets;
};

/// The subset of a texel, in a pattern like `Partition::subsets`. A texel of a subset that has no line is
/// left out.
template <class Pattern>
ALWAYS_INLINE auto isIn(const Pattern& pattern, int texel, int subset) {
    return ((pattern >> (2 * texel)) & 3) == subset;
}

/// The sums of some texels and of their channels' products.
template <class Real, int Channels>
struct Scatter {
    ALWAYS_INLINE void add(const Colour<Real, Channels>& texel) {
        UNROLL for (int row = 0; row < Channels; ++row) {
            sums[row] += texel[row];
            UNROLL for (int column = 0; column <= row; ++column) products[row][column] +=
                texel[row] * texel[column];
        }
    }
    ALWAYS_INLINE void remove(const Scatter& part) {
        count -= part.count;
        UNROLL for (int row = 0; row < Channels; ++row) {
            sums[row] -= part.sums[row];
            UNROLL for (int column = 0; column <= row; ++column) products[row][column] -=
                part.products[row][column];
        }
    }

    ALWAYS_INLINE Colour<Real, Channels> mean() const {
        const Real share = 1 / greater(count, everywhere<Real>(1));
        Colour<Real, Channels> means;
        UNROLL for (int channel = 0; channel < Channels; ++channel) means[channel] = sums[channel] * share;
        return means;
    }
    /// The covariances, times the count.
    ALWAYS_INLINE std::array<Colour<Real, Channels>, Channels> matrix() const {
        const Colour<Real, Channels> means = mean();
        std::array<Colour<Real, Channels>, Channels> all;
        UNROLL for (int row = 0; row < Channels; ++row) UNROLL for (int column = 0; column <= row; ++column)
            all[row][column] = all[column][row] = products[row][column] - (sums[row] * means[column]);
        return all;
    }

    Real count{};
    Colour<Real, Channels> sums{};
    /// Only the lower triangle is filled.
    std::array<Colour<Real, Channels>, Channels> products{};
};

template <class Real, int Channels>
ALWAYS_INLINE Scatter<Real, Channels> scatterOf(const Texels<Real, Channels>& texels,
                                                const Whole<Real>& pattern, int subset) {
    Scatter<Real, Channels> scatter;
    UNROLL for (int texel = 0; texel < 16; ++texel) {
        const Mask<Real> counts = isIn(pattern, texel, subset);
        Colour<Real, Channels> own;
        UNROLL for (int channel = 0; channel < Channels; ++channel) own[channel] =
            counts ? texels.offsets[texel][channel] : Real{};
        scatter.count += counts ? everywhere<Real>(1) : Real{};
        scatter.add(own);
    }
    return scatter;
}

template <class Real, std::size_t Channels>
ALWAYS_INLINE Real dot(const std::array<Real, Channels>& one, const std::array<Real, Channels>& other) {
    Real sum = one[0] * other[0];
    UNROLL for (std::size_t channel = 1; channel < Channels; ++channel) sum += one[channel] * other[channel];
    return sum;
}

/// The direction in which texels vary most, by power iteration from the channel that varies most.
template <class Real, int Channels>
ALWAYS_INLINE Colour<Real, Channels> principalAxis(const Scatter<Real, Channels>& scatter) {
    auto matrix = scatter.matrix();
    Colour<Real, Channels> axis = matrix[0];
    Real largest = matrix[0][0];
    UNROLL for (int row = 1; row < Channels; ++row) {
        UNROLL for (int column = 0; column < Channels; ++column) axis[column] =
            matrix[row][row] > largest ? matrix[row][column] : axis[column];
        largest = greater(largest, matrix[row][row]);
    }
    const Real scale = 1 / greater(largest, everywhere<Real>(1e-3F));
    UNROLL for (Colour<Real, Channels>& row : matrix) UNROLL for (Real& element : row) element *= scale;
    UNROLL for (int iteration = 0; iteration < 3; ++iteration) {
        const Colour<Real, Channels> before = axis;
        UNROLL for (int row = 0; row < Channels; ++row) axis[row] = dot(matrix[row], before);
    }
    return axis;
}

/// The stretch of a subset's principal axis that its texels cover.
template <class Real, int Channels>
HOST_DEVICE Line<Real, Channels> principalLine(const Texels<Real, Channels>& texels,
                                               const Whole<Real>& pattern, int subset) {
    const Scatter<Real, Channels> scatter = scatterOf(texels, pattern, subset);
    const Colour<Real, Channels> axis = principalAxis(scatter);
    const Colour<Real, Channels> mean = scatter.mean();
    const Real middle = dot(mean, axis);
    Real low = middle;
    Real high = middle;
    UNROLL for (int texel = 0; texel < 16; ++texel) {
        const Real place = isIn(pattern, texel, subset) ? dot(texels.offsets[texel], axis) : middle;
        low = lesser(low, place);
        high = greater(high, place);
    }
    const Real scale = 1 / (dot(axis, axis) + 1e-9F);
    Line<Real, Channels> line;
    UNROLL for (int channel = 0; channel < Channels; ++channel) {
        line.from[channel] =
            texels.origin[channel] + mean[channel] + ((low - middle) * scale * axis[channel]);
        line.to[channel] = texels.origin[channel] + mean[channel] + ((high - middle) * scale * axis[channel]);
    }
    return line;
}

/// The shapes of a partition, in the order of the error that their lines promise.
template <class Real>
class ShapeRanking {
public:
    template <int Channels>
    HOST_DEVICE void measure(const Texels<Real, Channels>& texels, int subsets, int shapes) {
        const Scatter<Real, Channels> all = scatterOf(texels, Whole<Real>{}, 0);
        for (int shape = 0; shape < shapes; ++shape) {
            const Partition partition = partitionOf(subsets, shape);
            m_across[shape] = m_along[shape] = Real{};
            Scatter<Real, Channels> rest = all;
            for (int subset = 1; subset < subsets; ++subset) {
                Scatter<Real, Channels> own;
                UNROLL for (int texel = 1; texel < 16; ++texel) {
                    if (partition.subsetOf(texel) != subset) continue;
                    own.count += 1;
                    own.add(texels.offsets[texel]);
                }
                rest.remove(own);
                addSpread(own, shape);
            }
            addSpread(rest, shape);
        }
    }

    /// Starts to rank the first `shapes` shapes for a line of `steps` steps, whose spacing adds to the error.
    HOST_DEVICE void restart(int shapes, float steps) {
        m_shapes = shapes;
        for (int shape = 0; shape < shapes; ++shape)
            m_errors[shape] = m_across[shape] + (m_along[shape] * (0.5F / (steps * steps)));
    }

    /// Takes the best shape that is left.
    HOST_DEVICE Real next() {
        Real best{};
        Real least = m_errors[0];
        for (int shape = 1; shape < m_shapes; ++shape) {
            best = m_errors[shape] < least ? everywhere<Real>(static_cast<float>(shape)) : best;
            least = lesser(least, m_errors[shape]);
        }
        for (int shape = 0; shape < m_shapes; ++shape)
            m_errors[shape] =
                best == static_cast<float>(shape) ? everywhere<Real>(hugeError) : m_errors[shape];
        return best;
    }

private:
    /// Estimates the scatter across the principal axis from two invariants, the sum of the eigenvalues and
    /// the sum of their products in pairs.
    template <int Channels>
    ALWAYS_INLINE void addSpread(const Scatter<Real, Channels>& scatter, int shape) {
        const auto matrix = scatter.matrix();
        Real trace{};
        Real pairs{};
        UNROLL for (int row = 0; row < Channels; ++row) {
            pairs += trace * matrix[row][row];
            trace += matrix[row][row];
            UNROLL for (int column = 0; column < row; ++column) pairs -= squared(matrix[row][column]);
        }
        const Real across = pairs * trace / (squared(trace) - pairs + 1e-3F);
        m_across[shape] += across;
        m_along[shape] += trace - across;
    }

    std::array<Real, shapeCount> m_across;
    std::array<Real, shapeCount> m_along;
    std::array<Real, shapeCount> m_errors;
    int m_shapes = 0;
};

template <class Real>
ALWAYS_INLINE Whole<Real> patternOf(int subsets, const Real& shape) {
    return byLanes<Whole<Real>>(
        [&](int lane) { return static_cast<int>(partitionOf(subsets, wholeInLane(shape, lane)).subsets); });
}

}  // namespace texelscope::fitting
