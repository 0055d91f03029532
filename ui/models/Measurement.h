#pragma once

#include "core/kernels/Area.h"

#include <QString>

namespace texelscope {

struct Item;

struct Measurement {
    enum class Kind : std::uint8_t { Ruler, Angle, Box, Ellipsoid };

    bool isRegion() const { return kind >= Kind::Box; }
    bool operator==(const Measurement&) const = default;

    int id = 0;
    Kind kind = Kind::Ruler;
    QString name;
    /// In shares: a ruler's ends, an angle's points with the vertex in the middle, or two opposite corners.
    std::vector<Real3> points;
};

using Measurements = std::vector<Measurement>;

inline constexpr std::array<std::string_view, 4> measurementKindNames{"ruler", "angle", "box", "ellipsoid"};

/// A region's texels in an image of some size. Its box is never empty.
Area areaOf(const Measurement& region, const Index3& size);

// These three are in the unit of the item's Metric, or in degrees.
double lengthOf(const Item& item, const Measurement& ruler);
double degreesOf(const Item& item, const Measurement& angle);
/// Of so many of the region's texels. In a picture it is an area.
double volumeOf(const Item& item, const Measurement& region, std::int64_t texels);

/// Such as "12.5 mm³".
QString volumeText(const Item& item, double volume);
/// A length, an angle, or a region's sides.
QString sizeText(const Item& item, const Measurement& measurement);

}  // namespace texelscope
