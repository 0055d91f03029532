#pragma once

#include "core/data/geometry/FieldGrid.h"
#include "core/kernels/HostDevice.h"
#include "core/kernels/Length.h"
#include "core/kernels/filters/Footprint.h"
#include <numbers>

namespace texelscope {

enum class FieldQuantity : std::uint8_t { Magnitude, Direction, Divergence, Curl };

/// A function of the vectors at a texel and its neighbours.
struct FieldFunction {
    Region inputsOf(const Region& region) const {
        if (!grid) return region;
        const Index3 one{1, 1, 1};
        return Region{region.begin - one, region.end + one}.intersected(
            Region::whole(grid->view().size.as<std::int64_t>()));
    }

    Footprint footprint() const {
        return grid ? Footprint::halo({1, 1, 1}, {1, 1, 1}, Address::Clamp) : Footprint::point();
    }
    void moveTo(const Region& input, const Region& /*result*/) {
        if (grid) grid = std::make_shared<const FieldGrid>(grid->part(input));
    }

    FieldQuantity quantity = FieldQuantity::Magnitude;
    /// The field's grid, which derivatives need.
    std::shared_ptr<const FieldGrid> grid;
};

/// The colour of a vector's direction. In the plane the colours are a wheel of hues, with red towards +x. In
/// space, red, green and blue are the three components, from -1 to 1. No vector is black.
template <class Real>
HOST_DEVICE Vector3<Real> colourOfDirection(const Vector3<Real>& vector, int components) {
    using Vector = Vector3<Real>;
    const Real length = safeLengthOf(vector);
    if (length == 0) return {};
    const auto [x, y, z] = vector / length;
    constexpr Real root = std::numbers::sqrt3_v<Real> / 2;
    return ((components == 2 ? Vector{x, (root * y) - (x / 2), (-root * y) - (x / 2)} : Vector{x, y, z}) +
            Vector{1, 1, 1}) /
           2;
}

/// The derivative of the vectors along an index axis. The weights sum to 0, so it can take differences
/// first, and a large mean costs no digits.
template <class Real, class VectorAt>
ALWAYS_INLINE Vector3<Real> changeAlong(int axis, const GridView& grid, const VectorAt& vectorAt,
                                        const Int3& texel, const Vector3<Real>& own) {
    const Vector3<Real> weights = grid.line(axis, texel[axis]).in<Real>().weights;
    const auto neighbour = [&](int step) {
        Int3 at = texel;
        at[axis] += step;
        return vectorAt(at);
    };
    if (weights.x == 0) return weights.z == 0 ? Vector3<Real>() : (neighbour(1) - own) * weights.z;
    if (weights.z == 0) return (neighbour(-1) - own) * weights.x;
    if (weights.y == 0) return (neighbour(1) - neighbour(-1)) * weights.z;
    return ((neighbour(-1) - own) * weights.x) + ((neighbour(1) - own) * weights.z);
}

/// The channels of the result, in the precision of `vectorAt`, which gives 0 for a third component that the
/// field lacks.
template <class VectorAt>
ALWAYS_INLINE auto fieldFunctionAt(FieldQuantity quantity, int components, const GridView& grid,
                                   const VectorAt& vectorAt, const Int3& texel) {
    using Vector = decltype(vectorAt(texel));
    using Real = decltype(Vector::x);
    const Vector own = vectorAt(texel);
    if (quantity == FieldQuantity::Magnitude) return Vector{safeLengthOf(own)};
    if (quantity == FieldQuantity::Direction) return colourOfDirection(own, components);

    const LineMetrics<Real> parallel =
        grid.latitude >= 0 ? grid.line(grid.latitude, texel[grid.latitude]).in<Real>() : LineMetrics<Real>();
    // The change of the vector along each of the components' axes.
    Vector3<Vector> along;
    UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        Vector change = changeAlong(axis, grid, vectorAt, texel, own);
        if (axis == grid.longitude) change = change / parallel.cosine;
        UNROLL
        for (int component = 0; component < 3; ++component)
            if (const Real fraction = sizeof(Real) == 4
                                          ? grid.roughToAxes.axes[component][axis]
                                          : static_cast<Real>(grid.toAxes.axes[component][axis]);
                fraction != 0)
                along[component] = along[component] + (change * fraction);
    }
    // On a sphere, east and north turn from place to place.
    const auto turning = [&](Real component) {
        return grid.latitude >= 0 ? component * parallel.curvature : 0;
    };
    if (quantity == FieldQuantity::Divergence)
        return Vector{along.x.x + along.y.y + (components > 2 ? along.z.z : 0) - turning(own.y)};
    const Real vorticity = along.x.y - along.y.x + turning(own.x);
    return components == 2 ? Vector{vorticity}
                           : Vector{along.y.z - along.z.y, along.z.x - along.x.z, vorticity};
}

}  // namespace texelscope
