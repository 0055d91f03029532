#pragma once

#include <memory>
#include <vector>

#include "core/data/geometry/Geometry.h"
#include "core/data/geometry/UnevenAxes.h"

namespace texelscope {

struct Dataset;

/// The geometry of the evenly spaced grid that fills a dataset's box with as many texels. The box reaches
/// half a step beyond the first and the last of any listed coordinates.
Geometry evenGeometry(const Dataset& dataset);

/// Where a dataset's texels lie among those of its even geometry. Copies share their tables.
class UnevenGrid {
public:
    UnevenGrid() = default;
    /// Builds the tables. An axis counts as even unless its coordinates are listed, are in order, and deviate
    /// from even spacing by a hundredth of a step.
    explicit UnevenGrid(const Dataset& dataset);

    bool isUneven(int axis) const { return m_exact.counts[axis] > 0; }
    /// The ratio of the even spacing to the narrowest step, along each axis.
    const Real3& crowding() const { return m_crowding; }

    /// `even` and `stored` convert between the two kinds of position, in the level of the given size.
    Real3 even(const Real3& stored, const Index3& size) const { return exactAt(size).even(stored); }
    Real3 stored(const Real3& even, const Index3& size) const { return exactAt(size).stored(even); }
    /// The conversion as kernels take it. The result points into this grid.
    UnevenAxes axesAt(const Index3& size) const;

    bool operator==(const UnevenGrid& other) const { return m_tables == other.m_tables; }

private:
    struct Tables {
        std::vector<double> exact;
        std::vector<float> rough;
    };

    UnevenAxesOf<double> exactAt(const Index3& size) const;

    std::shared_ptr<const Tables> m_tables;
    UnevenAxesOf<double> m_exact;
    Real3 m_crowding{1, 1, 1};
};

}  // namespace texelscope
