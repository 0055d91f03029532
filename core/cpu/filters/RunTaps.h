#pragma once

#include "core/kernels/filters/Warp.h"

#include <algorithm>
#include <limits>

namespace texelscope {

/// The most texels of a row that a warp takes at once on the host.
constexpr int warpRun = 128;

/// How the indices of an image become offsets in bytes.
struct Addressing {
    Int3 size;
    Index3 strides;
    Address mode = Address::Clamp;
};

/// The taps that a run of a warp's result reads: `Count` along each axis, which is 1 for the nearest texel, 2
/// for linear interpolation and 4 for a spline. The taps are found in vectors, once for all channels, and
/// only along the axes in which they differ from the last run's.
template <int Count, class Real = double>
class RunTaps {
public:
    struct Axis {
        /// Any sum of offsets that includes one beyond the border is negative.
        std::array<std::array<std::int64_t, warpRun>, Count> offsets;
        std::array<std::array<Real, warpRun>, Count> weights;
        bool meetsFill;
        /// Whether every texel of the run equals its tap `ownTap`, so that the others need not be read.
        bool isFlat;
    };
    /// The tap at the floor of a texel's place.
    static constexpr int ownTap = Count == 4 ? 1 : 0;

    /// A spline is not interpolated along an axis whose entry in `lengths` is 1.
    RunTaps(const IndexMap& map, const Addressing& addressing, const Index3& lengths = {})
        : m_map(map), m_addressing(addressing), m_lengths(lengths) {}

    /// Moves to the run from `first` on. Runs that begin at the same x must have the same length.
    void moveTo(const Int3& first, int length) {
        for (int axis = 0; axis < 3; ++axis) {
            const auto movesAlong = [&](int own) {
                return first[own] != m_first[own] && dependsOn(axis, own);
            };
            if (first.x != m_first.x || movesAlong(1) || movesAlong(2)) find(axis, first, length);
        }
        m_first = first;
    }

    bool meetsFill() const { return axes.x.meetsFill || axes.y.meetsFill || axes.z.meetsFill; }
    std::int64_t offsetOf(int index, const Int3& tap = {}) const {
        return axes.z.offsets[tap.z][index] + axes.y.offsets[tap.y][index] + axes.x.offsets[tap.x][index];
    }

    Vector3<Axis> axes;

private:
    template <class Value>
    using Run = std::array<Value, warpRun>;

    bool dependsOn(int axis, int own) const {
        return m_map.firstPlace[axis] >= 0 ? own == axis : m_map.rows[axis][own] != 0;
    }

    void find(int axis, const Int3& first, int length) {
        const IndexMap map = m_map;
        const auto texel = [&](int index) { return (first + Int3{index, 0, 0}).as<double>(); };
        Axis& taps = axes[axis];
        Run<double> places;
        if (!dependsOn(axis, 0)) {
            places[0] = map.along(axis, texel(0));
            place<1>(axis, places);
            for (auto& offsets : taps.offsets) offsets.fill(std::int64_t{offsets[0]});
            if (Count > 1)
                for (auto& weights : taps.weights) weights.fill(Real{weights[0]});
            return;
        }
        if (map.firstPlace[axis] < 0)
            for (int index = 0; index < warpRun; ++index) places[index] = map.affineAlong(axis, texel(index));
        else
            for (int index = 0; index < warpRun; ++index)
                places[index] = map.along(axis, texel(std::min(index, length - 1)));
        place<warpRun>(axis, places);
    }

    template <int Length>
    void place(int axis, const Run<double>& places) {
        constexpr double shift = Count == 4 ? 0 : IndexMap::slack + (Count == 1 ? 0.5 : 0);
        Run<int> floors;
        Run<double> fractions;
        for (int index = 0; index < Length; ++index) {
            const auto truncated = static_cast<int>(places[index] + shift);
            floors[index] = static_cast<int>(truncated - (truncated > places[index] + shift ? 1.0 : 0.0));
            fractions[index] = places[index] - floors[index];
        }
        weigh<Length>(axis, fractions);
        axes[axis].meetsFill = false;
        for (int tap = 0; tap < Count; ++tap) {
            Run<int> indices;
            for (int index = 0; index < Length; ++index) {
                const double step = Count == 2 && fractions[index] <= IndexMap::slack ? 0 : tap - ownTap;
                indices[index] = floors[index] + static_cast<int>(step);
            }
            address<Length>(axis, indices, axes[axis].offsets[tap]);
        }
    }

    /// A linear tap of weight 0 must not spread its NaN, so the other tap is then taken twice, by halves.
    template <int Length>
    void weigh(int axis, const Run<double>& fractions) {
        auto& weights = axes[axis].weights;
        if constexpr (Count == 2) {
            axes[axis].isFlat = Length == 1 && fractions[0] <= IndexMap::slack;
            for (int index = 0; index < Length; ++index) {
                weights[1][index] = fractions[index] > IndexMap::slack ? fractions[index] : 0.5;
                weights[0][index] = 1 - weights[1][index];
            }
        } else if constexpr (Count == 4) {
            axes[axis].isFlat = m_lengths[axis] == 1;
            for (int index = 0; index < Length; ++index) {
                const auto own = SplineWarp::weightsOf(static_cast<Real>(fractions[index]));
                for (int tap = 0; tap < Count; ++tap) weights[tap][index] = own[tap];
            }
            if (axes[axis].isFlat)
                for (int tap = 0; tap < Count; ++tap) weights[tap].fill(tap == ownTap ? 1 : 0);
        }
    }

    template <int Length>
    void address(int axis, const Run<int>& indices, Run<std::int64_t>& offsets) {
        constexpr std::int64_t beyond = std::numeric_limits<std::int64_t>::min() / 4;
        const int last = m_addressing.size[axis] - 1;
        const std::int64_t stride = m_addressing.strides[axis];
        int moved = 0;
        for (int index = 0; index < Length; ++index) {
            const int clamped = std::min(std::max(indices[index], 0), last);
            moved |= clamped ^ indices[index];
            offsets[index] = static_cast<unsigned int>(clamped) * stride;
        }
        if (moved == 0 || m_addressing.mode == Address::Clamp) return;
        axes[axis].meetsFill = m_addressing.mode == Address::Border;
        for (int index = 0; index < Length; ++index) {
            const int own = addressed(indices[index], last + 1, m_addressing.mode);
            offsets[index] = own == beyondBorder ? beyond : own * stride;
        }
    }

    IndexMap m_map;
    Addressing m_addressing;
    Index3 m_lengths;
    Int3 m_first{-1, -1, -1};
};

}  // namespace texelscope
