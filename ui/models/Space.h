#pragma once

#include "core/data/Affine.h"
#include "core/data/Dataset.h"

// A "share" is a place in an image that goes from 0 to 1 along each axis, so it is the same place in every
// level and after resampling. A "position" counts texels, where texel i has its centre at i + 0.5.

namespace texelscope {

/// What distances along the second axis are multiplied by, to be seen beside those along the first. Degrees
/// and hectopascals have no true proportion, so such a slice is made twice as wide as it is high.
double stretchOf(const Dataset& dataset, int across, int down);

/// From shares to the space that the 3D view shows, in which x goes to the right, y away and z up.
Transform sceneOf(const Dataset& dataset);
/// The same from the positions in a level of that size.
Transform sceneOf(const Dataset& dataset, const Index3& size);

/// From shares of one dataset to those of another, through the world. One with no geometry of its own lies
/// exactly on a dataset of its size.
Transform sharesBetween(const Dataset& from, const Dataset& to);

/// Measures in a dataset's own unit of length, and in texels where it has none.
class Metric {
public:
    explicit Metric(const Dataset& dataset);

    bool countsTexels() const { return m_countsTexels; }
    std::string unit() const;
    /// It is true to unevenly spaced slices.
    Real3 placeOf(const Real3& share) const;
    /// From one texel of level 0 to the next.
    double spacing(int axis) const { return lengthOf(m_steps.axes[axis]); }

private:
    const Dataset* m_dataset;
    bool m_countsTexels;
    Transform m_steps;
};

/// A plane through `point`, along `across` and `down`.
struct Cut {
    Real3 normal() const { return across.cross(down); }
    Cut through(const Transform& map) const { return {map(point), map.step(across), map.step(down)}; }

    Real3 point;
    Real3 across;
    Real3 down;
};

/// The outlines in which a plane meets a box, and the ellipsoid inside it. Empty where it misses.
std::vector<Real3> sectionOfBox(const Cut& cut, const Real3& low, const Real3& high);
std::vector<Real3> sectionOfEllipsoid(const Cut& cut, const Real3& low, const Real3& high);

}  // namespace texelscope
