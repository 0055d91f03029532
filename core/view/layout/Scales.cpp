#include "core/view/layout/Scales.h"
#include "core/engine/analysis/Description.h"
#include "core/view/Wording.h"
#include <QObject>

namespace texelscope {

std::optional<ScaleBar> scaleBarOf(const Item& item, const Tile& tile, double room) {
    const Geometry geometry = evenGeometry(*item.dataset);
    const Index3 texels = geometry.spacingAssumed ? tile.size : item.fullSize();
    const double unitsPerPixel = geometry.spacing[tile.axes.across] / std::hypot(1, tile.axes.skew) *
                                 extentOf(tile.axes, texels).x() / tile.image.width();
    return scaleBarOf(item, tile.axes.across, unitsPerPixel, room);
}

std::optional<ScaleBar> scaleBarOf(const Item& item, int axis, double unitsPerPixel, double room) {
    const Geometry geometry = evenGeometry(*item.dataset);
    const double longest = unitsPerPixel * room;
    const double decade = std::pow(10, std::floor(std::log10(longest)));
    double length = decade;
    for (const double multiple : {2, 5})
        if (decade * multiple <= longest) length = decade * multiple;
    if (geometry.spacingAssumed && length < 1) return std::nullopt;

    const QString noun = length == 1 ? QObject::tr("texel") : QObject::tr("texels");
    const SharedCoordinates& listed = item.dataset->coordinates.at(axis);
    const QString unit = qt(listed ? unitSymbol(listed->unit) : geometry.unit);
    return ScaleBar{length / unitsPerPixel,
                    (QString::number(length) +
                     (unit.startsWith("degree") ? "°" : ' ' + (geometry.spacingAssumed ? noun : unit)))
                        .trimmed()};
}

std::vector<std::pair<QString, Qt::Alignment>> orientationLettersOf(const Item& item, const Tile& tile) {
    const Geometry geometry = evenGeometry(*item.dataset);
    if (!geometry.oriented) return {};
    const Transform toWorld = Transform{geometry.direction} * Transform::scaling(geometry.spacing) *
                              tile.rotation.value_or(Transform());
    const Real3 right = toWorld.axes[tile.axes.across] * tile.axes.acrossSign;
    const Real3 down = toWorld.axes[tile.axes.down] * tile.axes.downSign;
    const auto letterOf = [](const Real3& direction) { return QString(anatomicalLetter(direction)); };
    return {{letterOf(right), Qt::AlignRight | Qt::AlignVCenter},
            {letterOf(right * -1), Qt::AlignLeft | Qt::AlignVCenter},
            {letterOf(down), Qt::AlignBottom | Qt::AlignHCenter},
            {letterOf(down * -1), Qt::AlignTop | Qt::AlignHCenter}};
}

}  // namespace texelscope
