#pragma once

#include "core/data/geometry/FieldGrid.h"
#include "core/kernels/Footprint.h"
#include "core/kernels/HostDevice.h"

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
HOST_DEVICE inline Real3 colourOfDirection(const Real3& vector, int components) {
    const double length = std::sqrt(vector.dot(vector));
    if (length == 0) return {};
    const auto [x, y, z] = vector / length;
    const double root = std::sqrt(0.75);
    return ((components == 2 ? Real3{x, (root * y) - (x / 2), (-root * y) - (x / 2)} : Real3{x, y, z}) +
            Real3{1, 1, 1}) /
           2;
}

template <class VectorAt>
ALWAYS_INLINE Real3 changeAlong(int axis, const GridView& grid, const VectorAt& vectorAt, const Int3& texel,
                                const Real3& own) {
    const Real3 weights = grid.line(axis, texel[axis]).weights;
    Real3 change;
    UNROLL
    for (int tap = 0; tap < 3; ++tap) {
        Int3 neighbour = texel;
        neighbour[axis] += tap - 1;
        if (weights[tap] != 0) change = change + ((tap == 1 ? own : vectorAt(neighbour)) * weights[tap]);
    }
    return change;
}

/// The channels of the result. `vectorAt` gives 0 for a third component that the field lacks.
template <class VectorAt>
HOST_DEVICE Real3 fieldFunctionAt(FieldQuantity quantity, int components, const GridView& grid,
                                  const VectorAt& vectorAt, const Int3& texel) {
    const Real3 own = vectorAt(texel);
    if (quantity == FieldQuantity::Magnitude) return {std::sqrt(own.dot(own))};
    if (quantity == FieldQuantity::Direction) return colourOfDirection(own, components);
    const GridLine parallel =
        grid.latitude >= 0 ? grid.line(grid.latitude, texel[grid.latitude]) : GridLine();
    // The change of the vector along each of the components' axes.
    Vector3<Real3> along;
    UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        Real3 change = changeAlong(axis, grid, vectorAt, texel, own);
        if (axis == grid.longitude) change = change / parallel.cosine;
        UNROLL
        for (int component = 0; component < 3; ++component)
            if (const double fraction = grid.toAxes.axes[component][axis]; fraction != 0)
                along[component] = along[component] + (change * fraction);
    }
    // On a sphere, east and north turn from place to place.
    const auto turning = [&](double component) {
        return grid.latitude >= 0 ? component * parallel.curvature : 0;
    };
    if (quantity == FieldQuantity::Divergence)
        return {along.x.x + along.y.y + (components > 2 ? along.z.z : 0) - turning(own.y)};
    const double vorticity = along.x.y - along.y.x + turning(own.x);
    return components == 2 ? Real3{vorticity}
                           : Real3{along.y.z - along.z.y, along.z.x - along.x.z, vorticity};
}

}  // namespace texelscope
