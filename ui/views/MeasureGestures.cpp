#include "ui/views/MeasureGestures.h"

#include "core/view/layout/Outlines.h"

#include <numbers>

namespace texelscope {
namespace {

/// The position under the mouse, clamped to the image.
Real3 positionUnder(const Item& item, const MeasureGestures::Pointer& pointer) {
    Real3 position = pointer.tile.imagePointAt(pointer.pixel).position;
    for (int axis = 0; axis < 3; ++axis)
        position[axis] = std::clamp(position[axis], 0.0, static_cast<double>(item.size()[axis]));
    return position;
}

std::vector<Real3> cornersOf(const Item& item, const Region& box) {
    const Region inside =
        item.texelsBetween(item.fractionOf(box.begin.as<double>()), item.fractionOf(box.end.as<double>()));
    return pointsAt(item,
                    {item.fractionOf(inside.begin.as<double>()), item.fractionOf(inside.end.as<double>())});
}

/// The points of a new region, which is as deep as its sides are long on average. In an oblique slice all
/// three sides are equal.
std::vector<Real3> newRegion(const Item& item, const Tile& tile, const Real3& from, const Real3& to) {
    const Transform scene = sceneOf(*item.dataset, item.size());
    const Real3 reach = item.evenOf(to) - item.evenOf(from);
    const double side =
        tile.rotation
            ? lengthOf(scene.step(reach)) / std::numbers::sqrt2
            : std::midpoint(std::abs(reach[tile.axes.across]) * lengthOf(scene.axes[tile.axes.across]),
                            std::abs(reach[tile.axes.down]) * lengthOf(scene.axes[tile.axes.down]));
    Real3 half;
    for (int axis = 0; axis < 3; ++axis) {
        const bool isDrawn = !tile.rotation && axis != tile.axes.normal;
        half[axis] = (isDrawn ? std::abs(reach[axis]) : side / lengthOf(scene.axes[axis])) / 2;
    }
    const Real3 middle = (item.evenOf(from) + item.evenOf(to)) / 2;
    const Real3 low = item.grid.stored(middle - half, item.size());
    const Real3 high = item.grid.stored(middle + half, item.size());
    Region box;
    for (int axis = 0; axis < 3; ++axis) {
        box.begin[axis] = std::llround(std::floor(low[axis]));
        box.end[axis] = std::llround(std::floor(high[axis])) + 1;
    }
    return cornersOf(item, box);
}

std::vector<Real3> reshapedRegion(const Item& item, const Measurement& region, const PaneAxes& axes,
                                  int corner, const Real3& to) {
    Region box = areaOf(item, region).box;
    (corner % 2 == 1 ? box.end : box.begin)[axes.across] = std::llround(to[axes.across]);
    (corner / 2 == 1 ? box.end : box.begin)[axes.down] = std::llround(to[axes.down]);
    return cornersOf(item, box);
}

/// A measurement's points, shifted by a difference of even positions as far as the image allows. A region
/// moves by whole texels.
std::vector<Real3> shifted(const Item& item, const Measurement& measurement, Real3 by) {
    std::vector<Real3> fractions = fractionsOf(item, measurement);
    const Real3 size = item.size().as<double>();
    for (int axis = 0; axis < 3; ++axis) {
        if (measurement.isRegion() && !item.grid.isUneven(axis)) by[axis] = std::round(by[axis]);
        by[axis] /= size[axis];
        for (const Real3& fraction : fractions)
            by[axis] =
                std::clamp(by[axis], std::min(-fraction[axis], 0.0), std::max(1 - fraction[axis], 0.0));
    }
    if (by == Real3()) return measurement.points;
    std::ranges::transform(fractions, fractions.begin(), Transform::shift(by));
    return pointsAt(item, fractions);
}

}  // namespace

std::optional<MeasureGestures::Hold> MeasureGestures::holdAt(const Pointer& pointer) const {
    const Item& item = *m_document->current();
    if (item.view.framing.arrangement != Arrangement::Single) return std::nullopt;
    std::optional<Hold> best;
    for (const Measurement& measurement : item.work.measurements) {
        const MeasurementOutline shape(item, measurement, pointer.tile);
        const bool isSelected = &measurement == m_measurer->selected();
        const bool showsHandles = isSelected || measurement.kind != Measurement::Kind::Ellipsoid;
        const std::optional<int> handle =
            showsHandles ? shape.handleNear(pointer.pixel, pointer.reach) : std::nullopt;
        if (!handle && !shape.isNear(pointer.pixel, pointer.reach * 0.7)) continue;
        best = {measurement, handle, positionUnder(item, pointer), pointer.pixel};
        if (isSelected) break;
    }
    return best;
}

bool MeasureGestures::press(const Pointer& pointer) {
    if (isPlacing()) return true;
    const Item& item = *m_document->current();
    Measurer& measurer = *m_measurer;
    const std::optional<Measurement::Kind> tool = measurer.tool();
    if (!tool || item.view.framing.arrangement != Arrangement::Single) {
        m_hold = holdAt(pointer);
        if (m_hold) measurer.select(m_hold->before.id);
        return m_hold.has_value();
    }
    const Real3 from = positionUnder(item, pointer);
    measurer.add(*tool, std::vector(tool == Measurement::Kind::Angle ? 3 : 2, item.fractionOf(from)));
    m_hold = {*measurer.selected(), 1, from, pointer.pixel, true, true};
    return true;
}

std::vector<Real3> MeasureGestures::pointsFor(const Hold& hold, const Tile& tile, const Real3& to) const {
    const Item& item = *m_document->current();
    if (!hold.handle) return shifted(item, hold.before, item.evenOf(to) - item.evenOf(hold.from));
    if (hold.before.isRegion())
        return hold.isNew ? newRegion(item, tile, hold.from, to)
                          : reshapedRegion(item, hold.before, tile.axes, *hold.handle, to);
    std::vector<Real3> points = hold.before.points;
    // The points that are yet to be placed follow the mouse too.
    std::fill(points.begin() + *hold.handle, hold.isNew ? points.end() : points.begin() + *hold.handle + 1,
              worldOf(*item.dataset)(item.fractionOf(to)));
    return points;
}

bool MeasureGestures::move(const Pointer& pointer) {
    const Measurement* const selected = m_measurer->selected();
    if (m_hold && (selected == nullptr || selected->id != m_hold->before.id)) m_hold.reset();
    if (!m_hold) return false;
    const std::vector<Real3> points =
        pointsFor(*m_hold, pointer.tile, positionUnder(*m_document->current(), pointer));
    if (points != selected->points)
        m_measurer->edit([&](Measurement& held) { held.points = points; },
                         std::exchange(m_hold->hasMoved, true));
    return true;
}

bool MeasureGestures::release(const Pointer& pointer) {
    if (!isPlacing()) return std::exchange(m_hold, std::nullopt).has_value();
    if (QLineF(m_hold->pressed, pointer.pixel).length() < pointer.reach / 2 || !move(pointer)) return true;
    m_hold->before = *m_measurer->selected();
    m_hold->pressed = pointer.pixel;
    if (++*m_hold->handle < std::ssize(m_hold->before.points)) return true;
    m_hold.reset();
    m_measurer->setTool(std::nullopt);
    return true;
}

void MeasureGestures::cancel() {
    if (!isPlacing()) return;
    const int id = std::exchange(m_hold, std::nullopt)->before.id;
    if (const Measurement* const selected = m_measurer->selected(); selected != nullptr && selected->id == id)
        m_history->retract();
}

}  // namespace texelscope
