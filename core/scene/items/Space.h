#pragma once

#include "core/data/Dataset.h"
#include "core/data/geometry/Affine.h"
#include "core/data/geometry/UnevenGrid.h"

// A "fraction" is a place in an image that goes from 0 to 1 along each axis, in proportion to distance, so it
// is the same place in every level. A "position" counts texels, where texel i has its centre at i + 0.5. An
// "even position" is a fraction times the size: it differs from the position only where texels are unevenly
// spaced.

namespace texelscope {

struct Item;

/// The map from fractions to the dataset's world coordinates.
Transform worldOf(const Dataset& dataset);

/// What distances along the second axis are multiplied by, to be seen beside those along the first. Degrees
/// and hectopascals have no true proportion, so such a slice is made twice as wide as it is high.
double stretchOf(const Dataset& dataset, int across, int down);

/// The map from fractions to the space that the 3D view shows, in which x goes to the right, y away and z up.
Transform sceneOf(const Dataset& dataset);
/// The scene from the even positions in a level of that size.
Transform sceneOf(const Dataset& dataset, const Index3& size);

/// The map from fractions of one dataset to those of another, through the world. One with no geometry of its
/// own lies exactly on a dataset of its size.
Transform fractionsBetween(const Dataset& from, const Dataset& to);

/// Whether the box around one dataset, along the other's axes, reaches into the other.
bool meets(const Dataset& one, const Dataset& other);

/// The axis that a map takes most nearly along each of the axes that it leads to.
std::array<int, 3> axesUnder(const Transform& map);

/// Measures in a dataset's own unit of length, and in texels where it has none.
class Metric {
public:
    explicit Metric(const Item& item);

    bool countsTexels() const { return m_countsTexels; }
    std::string unit() const;
    /// The distances between such places are lengths.
    Real3 placeOf(const Real3& fraction) const;
    /// The map from fractions to such places, as if the texels were evenly spaced.
    Transform evenSpace() const {
        return m_steps * Transform::scaling(m_dataset->layout.image.size.as<double>());
    }
    /// From one texel of level 0 to the next, on average.
    double spacing(int axis) const { return lengthOf(m_steps.axes[axis]); }

private:
    const Dataset* m_dataset;
    UnevenGrid m_grid;
    bool m_countsTexels;
    Transform m_steps;
};

/// A plane through `point`, along `across` and `down`.
struct Cut {
    Real3 normal() const { return across.cross(down); }
    Cut through(const Transform& map) const { return {map(point), map.step(across), map.step(down)}; }

    bool operator==(const Cut&) const = default;

    Real3 point;
    Real3 across;
    Real3 down;
};

/// The outlines in which a plane meets a box, and the ellipsoid inside it. Empty where it misses.
std::vector<Real3> sectionOfBox(const Cut& cut, const Real3& low, const Real3& high);
std::vector<Real3> sectionOfEllipsoid(const Cut& cut, const Real3& low, const Real3& high);

}  // namespace texelscope
