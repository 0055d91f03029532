#include "core/view/pictures/MeasurementText.h"

#include "core/scene/items/Item.h"
#include "core/scene/items/Space.h"
#include "core/view/Wording.h"

#include <QObject>
#include <QStringList>

namespace texelscope {
namespace {

QString fourDigits(double number) {
    return number >= 1e4 && number < 1e9 ? QString::number(number, 'f', 0) : qt(toRoundedText(number, 4));
}

/// Such as "12.5 mm".
QString lengthText(const Item& item, double length) {
    return (fourDigits(length) + ' ' + qt(Metric(item).unit())).trimmed();
}

}  // namespace

QString volumeText(const Item& item, double volume) {
    const Metric metric(item);
    if (metric.countsTexels() || metric.unit().empty()) return lengthText(item, volume);
    const auto [number, unit] = inFittingUnit(volume, metric.unit(), item.isVolume() ? 3 : 2);
    return fourDigits(number) + ' ' + qt(unit) + (item.isVolume() ? u'³' : u'²');
}

QString sizeText(const Item& item, const Measurement& measurement) {
    if (measurement.kind == Measurement::Kind::Ruler) return lengthText(item, lengthOf(item, measurement));
    if (measurement.kind == Measurement::Kind::Angle)
        return QString::number(degreesOf(item, measurement), 'f', 1) + u'°';
    if (liesOutside(item, measurement)) return QObject::tr("outside the image");
    const auto [x, y, z] = sidesOf(item, measurement);
    QStringList sides{fourDigits(lengthOf(x))};
    if (item.isVolume()) sides << fourDigits(lengthOf(y));
    return (sides << lengthText(item, lengthOf(item.isVolume() ? z : y))).join(" × ");
}

}  // namespace texelscope
