#include "core/view/pictures/Arrows.h"

#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"

namespace texelscope {
namespace {

/// The length in pixels of an arrow at the typical speed.
double typicalLength(const Item& item, const PaneRequest& request) {
    return 1.1 * request.arrowSpacing * item.view.field.arrowLength;
}

/// The distance between the texel centres on either side of a position, along each axis, in even positions.
Real3 evenStepsAt(const Item& item, const Real3& position) {
    Real3 centre;
    for (int axis = 0; axis < 3; ++axis) centre[axis] = std::floor(position[axis] - 0.5) + 0.5;
    return item.evenOf(centre + Real3{1, 1, 1}) - item.evenOf(centre);
}

}  // namespace

void addArrow(QList<QLineF>& lines, const QLineF& shaft) {
    QLineF barb(shaft.p2(), shaft.p1());
    barb.setLength(std::min(shaft.length() * 0.45, 5.0));
    lines << shaft;
    for (const double rotation : {26, -52}) {
        barb.setAngle(barb.angle() + rotation);
        lines << barb;
    }
}

ScaleBar arrowKeyOf(const Item& item, const PaneRequest& request) {
    const double speed = QString::number(item.view.field.speeds.typical, 'g', 1).toDouble();
    return {speed / item.view.field.speeds.typical * typicalLength(item, request),
            (QString::number(speed) + ' ' + unitText(item.field->valueUnit)).trimmed()};
}

std::vector<QLineF> arrowsOf(const Item& item, const PaneFrame& frame) {
    std::vector<QLineF> arrows;
    const PaneRequest& request = frame.request;
    if (!request.arrows || !item.field || request.tiles.front().size != item.size() ||
        item.view.field.speeds.typical == 0)
        return arrows;
    const Tile& tile = request.tiles.front();
    const Slice& slice = request.arrows->slice;
    const FieldGrid grid(*item.field, item.size());
    const Transform scene = sceneOf(*item.dataset, item.size());
    const Real3 normal = normalised(tile.plane().through(scene).normal());
    const Real3 stretch{1, 1, grid.obstacle().empty() ? item.view.field.exaggeration : 0};
    // In an image of one plane, a direction in texels cannot express a vector's out-of-plane component, so
    // that component is removed.
    Real3 spanned;
    for (int axis = 0; axis < 3; ++axis) spanned[axis] = item.size()[axis] > 1 ? 1 : 0;
    const Transform alongImage =
        grid.view().toAxes.inverted() * Transform::scaling(spanned) * grid.view().toAxes;
    for (int index = 0; index < slice.width * slice.height; ++index) {
        const int row = index / slice.width;
        const Float3 offset = slice.corner.offset +
                              (slice.right * (static_cast<float>(index % slice.width) + 0.5F)) +
                              (slice.down * (static_cast<float>(row) + 0.5F));
        const Real3 position = slice.uneven.stored(slice.corner.base.as<double>() + offset.as<double>());
        const float* const lanes = &frame.arrows.at(std::size_t{4} * index);
        const Real3 vector = alongImage(Float3{lanes[0], lanes[1], lanes[2]}.as<double>());
        const Real3 texels =
            normalised(grid.view().inTexels(position.as<float>(), vector.as<float>()).as<double>());
        if (!std::isfinite(texels.dot(texels))) continue;
        const Real3 heading = normalised(texels * evenStepsAt(item, position));
        const double inPlane = lengthOf(normalised(scene.step(heading)).cross(normal));
        const double fraction = lengthOf(vector * stretch) * inPlane / item.view.field.speeds.typical;
        const double length = std::min(fraction, 2.0) * typicalLength(item, request);
        if (!std::isfinite(length) || length < 1.5) continue;
        QLineF arrow(tile.pixelAt(position), tile.pixelAtEven(item.evenOf(position) + heading));
        arrow.setLength(length);
        arrows.push_back(arrow.translated((arrow.p1() - arrow.p2()) / 2));
    }
    return arrows;
}

void paintArrows(PanePainter& painter, const Item& item, const PaneFrame& frame) {
    const std::vector<QLineF> arrows = arrowsOf(item, frame);
    if (arrows.empty()) return;
    QList<QLineF> lines;
    for (const QLineF& arrow : arrows)
        addArrow(lines, {arrow.p1() / painter.ratio(), arrow.p2() / painter.ratio()});
    // A pen of one pixel is many times as quick as any other.
    const double width = painter.ratio() > 1 ? 1 : 0;
    painter.setClipRect(painter.logical(frame.request.tiles.front().covered()));
    for (const auto& [shift, colour] :
         {std::pair(QPointF(0.7, 0.7), QColor(0, 0, 0, 150)), {{-0.7, -0.7}, Qt::white}}) {
        painter.translate(shift);
        painter.setPen(QPen(colour, width));
        painter.drawLines(lines);
    }
    painter.setClipping(false);

    const auto [pixels, text] = arrowKeyOf(item, frame.request);
    const double length = pixels / painter.ratio();
    const QRectF box = painter.textBox(painter.inner(), Qt::AlignHCenter | Qt::AlignBottom, text)
                           .translated((length / 2) + (item.dataset->geometry.oriented ? 50 : 0), 0);
    painter.paintPlate(box.adjusted(-length - 6, 0, 0, 0));
    painter.paintText(box, text, theme().quiet);
    lines.clear();
    addArrow(lines, {box.left() - length - 6, box.center().y(), box.left() - 6, box.center().y()});
    painter.drawLines(lines);
}

}  // namespace texelscope
