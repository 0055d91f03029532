#pragma once

#include "core/data/Values.h"
#include "core/data/geometry/Region.h"
#include "core/data/geometry/UnevenAxes.h"
#include <cmath>

namespace texelscope {

/// The texels of a box, or those of them whose centres lie in an ellipsoid and whose stored numbers lie in a
/// range.
struct Area {
    static constexpr Area ellipsoidIn(const Region& box, const UnevenAxes& uneven = {}) {
        const Real3 low = uneven.even(box.begin.as<double>());
        const Real3 high = uneven.even(box.end.as<double>());
        return {box, (low + high) / 2, Real3{2, 2, 2} / (high - low), uneven};
    }

    /// Whether the area is all of its box.
    constexpr bool isBox() const { return inverseRadii == Real3() && stored == Area().stored; }
    /// Whether a texel of this stored number belongs to the area. NaN does.
    constexpr bool takes(double number) const { return !(number < stored.low) && !(number > stored.high); }
    /// Whether a texel, which must be inside the box, belongs to the area.
    constexpr bool contains(const Index3& texel) const {
        // The margin keeps a centre on the surface inside, however a processor rounds.
        const Real3 offset = (uneven.even(texel.as<double>() + Real3{0.5, 0.5, 0.5}) - centre) * inverseRadii;
        return offset.dot(offset) <= 1 + 1e-12;
    }
    constexpr Area within(const Region& part) const { return {part, centre, inverseRadii, uneven, stored}; }
    constexpr bool operator==(const Area&) const = default;

    Region box;
    /// The ellipsoid, in even positions.
    Real3 centre;
    Real3 inverseRadii;
    UnevenAxes uneven;
    ValueRange stored{-HUGE_VAL, HUGE_VAL};
};

}  // namespace texelscope
