#include "core/view/layout/Outlines.h"

#include "core/scene/slices/Planes.h"

namespace texelscope {
namespace {

double distanceBetween(const QPointF& pixel, const QLineF& line) {
    const QPointF along = line.p2() - line.p1();
    const double fraction =
        QPointF::dotProduct(pixel - line.p1(), along) / std::max(std::pow(line.length(), 2), 1e-9);
    return QLineF(pixel, line.pointAt(std::clamp(fraction, 0.0, 1.0))).length();
}

/// The direction of the line where another slice crosses a tile, in even positions.
Real3 meetingOf(const Item& item, const Tile& tile, int other) {
    return normalised(planeOf(item, tile.axes.normal).normal().cross(planeOf(item, other).normal()));
}

/// The crosshair's even position: exact if the slices are rotated, and otherwise the centre of its texel.
Real3 centreOf(const Item& item) {
    return item.evenOf(
        (isTurned(item) ? item.pinned() : imagePointOf({}, item.view.framing.crosshair)).position);
}

bool isInSlab(const Item& item, const Tile& tile, const Real3& fraction) {
    const int normal = tile.axes.normal;
    const double fromMiddle =
        tile.rotation ? tile.rotation->inverted()(fraction * item.size().as<double>())[normal] - tile.depth
                      : item.positionOf(fraction)[normal] - (static_cast<double>(tile.index) + 0.5);
    const double fromFirst = fromMiddle + tile.planes.before;
    return fromFirst >= -0.505 && fromFirst <= tile.planes.count - 0.495;
}

/// The polygon in which a plane cuts a region, in even positions.
std::vector<Real3> sectionOfRegion(const Item& item, const Area& area, const Cut& plane) {
    if (area.isBox())
        return sectionOfBox(plane, item.evenOf(area.box.begin.as<double>()),
                            item.evenOf(area.box.end.as<double>()));
    const Real3 radii = Real3{1, 1, 1} / area.inverseRadii;
    return sectionOfEllipsoid(plane, area.centre - radii, area.centre + radii);
}

}  // namespace

MeasurementOutline::MeasurementOutline(const Item& item, const Measurement& measurement, const Tile& tile) {
    if (!measurement.isRegion()) {
        const std::vector<Real3> fractions = fractionsOf(item, measurement);
        const auto inSlice = std::ranges::count_if(
            fractions, [&](const Real3& fraction) { return isInSlab(item, tile, fraction); });
        if (inSlice == 0) return;
        leavesSlice = inSlice < std::ssize(measurement.points);
        for (const Real3& fraction : fractions) handles << tile.pixelAt(item.positionOf(fraction));
        outline = handles;
        return;
    }
    if (liesOutside(item, measurement)) return;
    const Area area = areaOf(item, measurement);
    const Region& box = area.box;
    for (const Real3& even : sectionOfRegion(item, area, tile.plane())) outline << tile.pixelAtEven(even);
    if (outline.isEmpty()) return;
    outline << outline.front();
    for (int corner = 0; corner < 4 && !tile.rotation; ++corner) {
        Index3 edge = box.begin;
        if (corner % 2 == 1) edge[tile.axes.across] = box.end[tile.axes.across];
        if (corner / 2 == 1) edge[tile.axes.down] = box.end[tile.axes.down];
        handles << tile.pixelAt(edge.as<double>());
    }
}

bool MeasurementOutline::isNear(const QPointF& pixel, double reach) const {
    for (qsizetype index = 1; index < outline.size(); ++index)
        if (distanceBetween(pixel, {outline[index - 1], outline[index]}) <= reach) return true;
    return false;
}

std::optional<int> MeasurementOutline::handleNear(const QPointF& pixel, double reach) const {
    const auto distanceTo = [&](const QPointF& handle) { return QLineF(handle, pixel).length(); };
    const auto nearest = std::ranges::min_element(handles, {}, distanceTo);
    if (nearest == handles.end() || distanceTo(*nearest) > reach) return std::nullopt;
    return static_cast<int>(nearest - handles.begin());
}

std::vector<std::pair<int, QLineF>> crosshairLines(const Item& item, const Tile& tile) {
    std::vector<std::pair<int, QLineF>> lines;
    const Real3 centre = centreOf(item);
    for (const int other : {tile.axes.across, tile.axes.down}) {
        const Real3 along = meetingOf(item, tile, other);
        const Span inside(centre.as<float>(), along.as<float>(), {}, item.size().as<float>());
        if (!inside.empty())
            lines.emplace_back(other, QLineF(tile.pixelAtEven(centre + (along * inside.enter)),
                                             tile.pixelAtEven(centre + (along * inside.leave))));
    }
    return lines;
}

QPolygonF rotationHandles(const Item& item, const Tile& tile) {
    QPolygonF handles;
    if (!item.showsSlices() || item.view.framing.soleAxis) return handles;
    const QPointF centre = tile.pixelAtEven(centreOf(item));
    for (const int other : {tile.axes.across, tile.axes.down}) {
        QLineF arm(centre, tile.pixelAtEven(centreOf(item) + meetingOf(item, tile, other)));
        arm.setLength(0.33 * std::min(tile.clip.width(), tile.clip.height()));
        handles << arm.p2() << arm.pointAt(-1);
    }
    return handles;
}

}  // namespace texelscope
