#include "ui/models/Measurement.h"

#include "ui/models/Item.h"
#include "ui/models/Space.h"
#include "ui/style/Wording.h"

#include <QStringList>
#include <QtMath>

namespace texelscope {
namespace {

/// The edges of a region's box.
Vector3<Real3> sidesOf(const Item& item, const Measurement& region) {
    const Metric metric(*item.dataset);
    const Region box = areaOf(region, item.size()).box;
    const auto placeOf = [&](const Index3& corner) {
        return metric.placeOf(item.shareOf(corner.as<double>()));
    };
    Vector3<Real3> sides;
    for (int axis = 0; axis < 3; ++axis) {
        Index3 corner = box.begin;
        corner[axis] = box.end[axis];
        sides[axis] = placeOf(corner) - placeOf(box.begin);
    }
    return sides;
}

QString fourDigits(double number) {
    return number >= 1e4 && number < 1e9 ? QString::number(number, 'f', 0) : qt(toRoundedText(number, 4));
}

/// Such as "12.5 mm".
QString lengthText(const Item& item, double length) {
    return (fourDigits(length) + ' ' + qt(Metric(*item.dataset).unit())).trimmed();
}

}  // namespace

Area areaOf(const Measurement& region, const Index3& size) {
    Region box;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::minmax(region.points.front()[axis], region.points.back()[axis]);
        const auto edgeOf = [&](double share) {
            return std::llround(share * static_cast<double>(size[axis]));
        };
        box.begin[axis] = std::clamp<std::int64_t>(edgeOf(low), 0, size[axis] - 1);
        box.end[axis] = std::clamp<std::int64_t>(edgeOf(high), box.begin[axis] + 1, size[axis]);
    }
    return region.kind == Measurement::Kind::Ellipsoid ? Area::ellipsoidIn(box) : Area{box};
}

double lengthOf(const Item& item, const Measurement& ruler) {
    const Metric metric(*item.dataset);
    return lengthOf(metric.placeOf(ruler.points.back()) - metric.placeOf(ruler.points.front()));
}

double degreesOf(const Item& item, const Measurement& angle) {
    const Metric metric(*item.dataset);
    const Real3 vertex = metric.placeOf(angle.points.at(1));
    const Real3 one = metric.placeOf(angle.points.front()) - vertex;
    const Real3 other = metric.placeOf(angle.points.back()) - vertex;
    return qRadiansToDegrees(std::atan2(lengthOf(one.cross(other)), one.dot(other)));
}

double volumeOf(const Item& item, const Measurement& region, std::int64_t texels) {
    const auto [x, y, z] = sidesOf(item, region);
    const double ofBox = item.isVolume() ? std::abs(x.cross(y).dot(z)) : lengthOf(x.cross(y));
    return ofBox / static_cast<double>(areaOf(region, item.size()).box.texels()) *
           static_cast<double>(texels);
}

QString volumeText(const Item& item, double volume) {
    const Metric metric(*item.dataset);
    if (metric.countsTexels() || metric.unit().empty()) return lengthText(item, volume);
    return lengthText(item, volume) + (item.isVolume() ? u'³' : u'²');
}

QString sizeText(const Item& item, const Measurement& measurement) {
    if (measurement.kind == Measurement::Kind::Ruler) return lengthText(item, lengthOf(item, measurement));
    if (measurement.kind == Measurement::Kind::Angle)
        return QString::number(degreesOf(item, measurement), 'f', 1) + u'°';
    const auto [x, y, z] = sidesOf(item, measurement);
    QStringList sides{fourDigits(lengthOf(x))};
    if (item.isVolume()) sides << fourDigits(lengthOf(y));
    return (sides << lengthText(item, lengthOf(item.isVolume() ? z : y))).join(" × ");
}

}  // namespace texelscope
