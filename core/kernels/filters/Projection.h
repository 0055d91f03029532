#pragma once

#include "core/kernels/Coding.h"
#include "core/kernels/filters/Footprint.h"
#include <array>
#include <cmath>

namespace texelscope {

enum class ProjectionMode : std::uint8_t { Maximum, Minimum, Mean, Sum, Deviation };

/// What a projection has gathered of the values so far.
struct ProjectionState {
    /// The extreme, the sum, or for a deviation the mean.
    double value = 0;
    double count = 0;
    /// The sum of the squared distances from the mean.
    double spread = 0;
};

/// Gathers the values along an axis or over the frames into a state, and leaves out NaN. Each pass adds some
/// planes or one frame, so the input is read once and in order.
struct Projection {
    static constexpr int frameAxis = 3;

    Footprint footprint() const { return axis == frameAxis ? Footprint::frames() : Footprint::along(axis); }

    /// The step from one value to the next within a pass, which is 0 over frames.
    constexpr Int3 step() const { return {axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0}; }
    /// How many values a pass adds to each state, from an input of that size.
    constexpr std::int64_t lengthIn(const Index3& size) const { return axis == frameAxis ? 1 : size[axis]; }

    constexpr bool takesExtremes() const { return mode <= ProjectionMode::Minimum; }
    /// How many members of the state the mode uses. The result has so many channels for each of the input's.
    constexpr int stateChannels() const {
        if (mode == ProjectionMode::Deviation) return 3;
        return mode == ProjectionMode::Mean ? 2 : 1;
    }
    /// The type as which an image's scalars are read and written.
    constexpr ScalarType accessType(ScalarType stored) const {
        return integerBits ? ScalarType::Float64 : stored;
    }

    HOST_DEVICE ProjectionState begunWith(double value) const {
        ProjectionState state;
        if (takesExtremes())
            state.value = value;
        else
            add(state, value);
        return state;
    }

    HOST_DEVICE void add(ProjectionState& state, double value) const {
        if (takesExtremes()) {
            state.value = extremeOf(state.value, value);
        } else if (!std::isnan(value)) {
            ++state.count;
            // Welford's update loses no digits to a large mean.
            const double distance = value - state.value;
            state.value += mode == ProjectionMode::Deviation ? distance / state.count : value;
            state.spread += distance * (value - state.value);
        }
    }

    /// The state of the values of two states together, by the update of Chan, Golub and LeVeque.
    HOST_DEVICE ProjectionState merged(const ProjectionState& one, const ProjectionState& other) const {
        if (takesExtremes()) return {extremeOf(one.value, other.value)};
        const double count = one.count + other.count;
        if (mode != ProjectionMode::Deviation) return {one.value + other.value, count};
        if (one.count == 0 || other.count == 0) return one.count == 0 ? other : one;
        const double gap = other.value - one.value;
        const double fraction = other.count / count;
        return {one.value + (gap * fraction), count,
                one.spread + other.spread + (gap * gap * fraction * one.count)};
    }

    HOST_DEVICE double extremeOf(double one, double other) const {
        const bool wantsLargest = mode == ProjectionMode::Maximum;
        if (!integerBits) return wantsLargest ? std::fmax(one, other) : std::fmin(one, other);
        const std::uint64_t flip = isSigned ? std::uint64_t{1} << 63U : 0;
        return ((sameBits<std::uint64_t>(one) ^ flip) > (sameBits<std::uint64_t>(other) ^ flip)) ==
                       wantsLargest
                   ? one
                   : other;
    }

    ProjectionMode mode = ProjectionMode::Maximum;
    int axis = 2;
    /// Whether the doubles only carry the bits of 64-bit integers, whose extremes would otherwise be rounded.
    bool integerBits = false;
    bool isSigned = false;
};

}  // namespace texelscope
