#pragma once

#include "core/kernels/filters/Window.h"

#include <cmath>

#include <memory>
#include <vector>

namespace texelscope {

/// A map from the indices of a result to those of its input. It is affine, but along the axes whose places
/// are listed.
struct IndexMap {
    /// The tolerance that keeps a point that is exactly between two texels, or on one, there in spite of
    /// rounding.
    static constexpr double slack = 1e-9;

    HOST_DEVICE double along(int axis, const Real3& texel) const {
        if (firstPlace[axis] < 0) return affineAlong(axis, texel);
        return inInput(axis, places[firstPlace[axis] + static_cast<int>(texel[axis] + resultCorner[axis])]);
    }
    /// The place along an axis whose places are not listed.
    constexpr double affineAlong(int axis, const Real3& texel) const {
        return inInput(axis, rows[axis].dot(texel + resultCorner));
    }
    constexpr double inInput(int axis, double place) const {
        constexpr double far = 1 << 29;
        const double moved = place + offset[axis];
        const double above = moved > -far ? moved : -far;
        return (above < far ? above : far) - inputCorner[axis];
    }

    /// The texels from `before` ahead of each mapped point's floor to `after` past it.
    HOST_DEVICE Region inputsOf(const Region& region, int before, int after) const {
        Region inputs;
        UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            Real3 lowest;
            Real3 highest;
            UNROLL
            for (int own = 0; own < 3; ++own) {
                const bool rises = rows[axis][own] >= 0;
                lowest[own] = static_cast<double>(rises ? region.begin[own] : region.end[own] - 1);
                highest[own] = static_cast<double>(rises ? region.end[own] - 1 : region.begin[own]);
            }
            inputs.begin[axis] =
                static_cast<std::int64_t>(std::floor(along(axis, lowest) - (2 * slack))) - before;
            inputs.end[axis] =
                static_cast<std::int64_t>(std::floor(along(axis, highest) + (2 * slack))) + after + 1;
        }
        return inputs;
    }

    void moveTo(const Region& input, const Region& result) {
        resultCorner = result.begin.as<double>();
        inputCorner = input.begin.as<double>();
    }

    /// The row of an axis that is left out is zero, and so is its offset.
    Vector3<Real3> rows;
    Real3 offset;
    /// The corners of the stored boxes of the result and the input. Folded into the offset, they would change
    /// its rounding.
    Real3 resultCorner;
    Real3 inputCorner;
    /// The place in the input of each index along an unevenly spaced axis, in rising order, from `firstPlace`
    /// on. `firstPlace` is -1 for any other axis.
    const double* places = nullptr;
    Int3 firstPlace{-1, -1, -1};
};

/// A warp together with the list of places that its map points to.
template <class AnyWarp>
struct Listed : AnyWarp {
    std::shared_ptr<const std::vector<double>> places;
};

/// The box of an input's texels, as a result's texels map to it.
struct WarpBounds {
    /// Maps to the indices of the whole input, without a spline's margin.
    IndexMap toInput;
    Index3 inputSize;
};

/// A warp that gives the border's fill wherever it maps beyond the outer faces of the input's texels, as
/// ITK's resampling does. Up to there, the border's mode applies.
template <class AnyWarp>
struct Bounded : AnyWarp, WarpBounds {
    void moveTo(const Region& input, const Region& result) {
        AnyWarp::moveTo(input, result);
        toInput.resultCorner = result.begin.as<double>();
    }

    template <class Values>
    HOST_DEVICE auto operator()(const Values& at, const Int3& texel) const {
        bool isInside = true;
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            const double place = toInput.along(axis, texel.as<double>()) + IndexMap::slack;
            isInside = isInside && place >= -0.5 && place < static_cast<double>(inputSize[axis]) - 0.5;
        }
        return isInside ? AnyWarp::operator()(at, texel) : at.fill;
    }
};

/// The bounds of any warp, or null if it has none.
template <class AnyWarp>
const WarpBounds* boundsOf(const AnyWarp& warp) {
    if constexpr (std::is_base_of_v<WarpBounds, AnyWarp>)
        return &warp;
    else
        return nullptr;
}

/// Takes the nearest texel as it is stored, so it is exact for every type.
struct NearestWarp {
    static constexpr Reads reads = Reads::Keys;
    static constexpr std::string_view activity = "resampling";

    HOST_DEVICE Region inputsOf(const Region& region) const { return map.inputsOf(region, 0, 1); }
    Footprint footprint() const {
        return Footprint::mapped([*this](const Region& region) { return inputsOf(region); }, border.mode);
    }
    void moveTo(const Region& input, const Region& result) { map.moveTo(input, result); }

    template <class Keys>
    HOST_DEVICE auto operator()(const Keys& at, const Int3& texel) const {
        Int3 nearest;
        UNROLL
        for (int axis = 0; axis < 3; ++axis)
            nearest[axis] =
                static_cast<int>(std::floor(map.along(axis, texel.as<double>()) + IndexMap::slack + 0.5));
        return at(nearest);
    }

    IndexMap map;
    Border border;
};

/// Interpolates linearly between the nearest texels. A texel of weight 0 is not read, so its NaN does not
/// spread.
struct Warp {
    static constexpr Reads reads = Reads::Doubles;
    static constexpr std::string_view activity = "resampling";

    HOST_DEVICE Region inputsOf(const Region& region) const { return map.inputsOf(region, 0, 1); }
    Footprint footprint() const {
        return Footprint::mapped([*this](const Region& region) { return inputsOf(region); }, border.mode);
    }
    void moveTo(const Region& input, const Region& result) { map.moveTo(input, result); }

    template <class Values>
    HOST_DEVICE double operator()(const Values& at, const Int3& texel) const {
        Int3 first;
        Real3 fraction;
        UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const double place = map.along(axis, texel.as<double>());
            const double whole = std::floor(place + IndexMap::slack);
            first[axis] = static_cast<int>(whole);
            fraction[axis] = place - whole > IndexMap::slack ? place - whole : 0;
        }
        return blended([&](const Int3& offset) { return at(first + offset); }, fraction);
    }

    /// The value at a fraction of the way from `at({0, 0, 0})` to `at({1, 1, 1})`.
    template <class Real, class Values>
    ALWAYS_INLINE static Real blended(const Values& at, const Vector3<Real>& fraction) {
        const auto blend = [](Real weight, const auto& valueAt) -> Real {
            return weight == 0 ? valueAt(0) : ((1 - weight) * valueAt(0)) + (weight * valueAt(1));
        };
        return blend(fraction.z, [&](int z) {
            return blend(fraction.y,
                         [&](int y) { return blend(fraction.x, [&](int x) { return at(Int3{x, y, z}); }); });
        });
    }

    IndexMap map;
    Border border;
};

/// Evaluates a cubic B-spline from its coefficients, with exact weights.
struct SplineWarp {
    static constexpr Reads reads = Reads::Values;
    static constexpr std::string_view activity = "resampling a spline";

    HOST_DEVICE Region inputsOf(const Region& region) const { return map.inputsOf(region, 1, 2); }
    Footprint footprint() const {
        return Footprint::mapped([*this](const Region& region) { return inputsOf(region); }, border.mode);
    }
    void moveTo(const Region& input, const Region& result) { map.moveTo(input, result); }

    template <class Values>
    HOST_DEVICE auto operator()(const Values& at, const Int3& texel) const {
        using Real = std::remove_cvref_t<decltype(at(texel))>;
        Int3 first;
        Vector3<Real> fraction;
        UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const double place = map.along(axis, texel.as<double>());
            const double whole = std::floor(place);
            first[axis] = static_cast<int>(whole) - 1;
            fraction[axis] = static_cast<Real>(place - whole);
        }
        return blended([&](const Int3& offset) { return at(first + offset); }, weightsAt(fraction));
    }

    /// The weights of four taps, at a fraction `t` of the way from the second to the third.
    template <class Real>
    ALWAYS_INLINE static std::array<Real, 4> weightsOf(Real t) {
        constexpr Real sixth = Real(1) / 6;
        const Real rest = 1 - t;
        const auto inner = [](Real u) { return (Real(2) / 3) - (u * u * (1 - (u / 2))); };
        return {rest * rest * rest * sixth, inner(t), inner(rest), t * t * t * sixth};
    }

    template <class Real>
    ALWAYS_INLINE Vector3<std::array<Real, 4>> weightsAt(const Vector3<Real>& fraction) const {
        Vector3<std::array<Real, 4>> weights;
        UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            weights[axis] = weightsOf(fraction[axis]);
            if (lengths[axis] == 1) weights[axis] = {0, 1, 0, 0};
        }
        return weights;
    }

    template <class Real, class Values>
    ALWAYS_INLINE Real blended(const Values& at, const Vector3<std::array<Real, 4>>& weights) const {
        const auto blend = [](const std::array<Real, 4>& by, const auto& valueAt) -> Real {
            return (by[0] * valueAt(0)) + (by[1] * valueAt(1)) + (by[2] * valueAt(2)) + (by[3] * valueAt(3));
        };
        const auto plane = [&](int z) {
            return blend(weights.y,
                         [&](int y) { return blend(weights.x, [&](int x) { return at(Int3{x, y, z}); }); });
        };
        return lengths.z == 1 ? plane(1) : blend(weights.z, plane);
    }

    IndexMap map;
    Border border;
    Index3 lengths;
};

}  // namespace texelscope
