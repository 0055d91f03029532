#pragma once

#include "core/data/geometry/Affine.h"
#include "core/kernels/reductions/Area.h"

#include <string>

namespace texelscope {

struct Item;

struct Measurement {
    enum class Kind : std::uint8_t { Ruler, Angle, Box, Ellipsoid };

    bool isRegion() const { return kind >= Kind::Box; }
    bool operator==(const Measurement&) const = default;

    int id = 0;
    Kind kind = Kind::Ruler;
    std::string name;
    /// In world coordinates: a ruler's ends, an angle's points with the vertex in the middle, or two opposite
    /// corners.
    std::vector<Real3> points;
};

using Measurements = std::vector<Measurement>;

inline constexpr std::array<std::string_view, 4> measurementKindNames{"ruler", "angle", "box", "ellipsoid"};

/// Conversions between a measurement's points and fractions of an item's image.
std::vector<Real3> fractionsOf(const Item& item, const Measurement& measurement);
std::vector<Real3> pointsAt(const Item& item, std::vector<Real3> fractions);

/// Takes measurements to other world coordinates.
void moveMeasurements(Measurements& measurements, const Transform& map);

/// Whether no texel of the image is in a region's box, as after its file has lost slices.
bool liesOutside(const Item& item, const Measurement& region);
/// A region's texels in the level on screen. Its box is never empty, and it points into the item's grid.
Area areaOf(const Item& item, const Measurement& region);
/// The texels of an item's file that hold some of those on screen.
Region regionInFile(const Item& item, const Region& shown);

// Lengths, angles and volumes are in the unit of the item's Metric, or in degrees.
double lengthOf(const Item& item, const Measurement& ruler);
double degreesOf(const Item& item, const Measurement& angle);
/// The volume of the region's texels, of which there are so many. In a picture it is an area.
double volumeOf(const Item& item, const Measurement& region, std::int64_t texels);

/// The edges of a region's box.
Vector3<Real3> sidesOf(const Item& item, const Measurement& region);

}  // namespace texelscope
