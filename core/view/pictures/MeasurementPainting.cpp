#include "core/view/pictures/MeasurementPainting.h"

#include "core/view/Wording.h"
#include "core/view/layout/Outlines.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/MeasurementText.h"

namespace texelscope {
namespace {

void paintArc(PanePainter& painter, const QPolygonF& points) {
    const QLineF one(points[1], points[0]);
    const QLineF other(points[1], points[2]);
    const double radius = std::min({20.0, one.length() / 2, other.length() / 2});
    painter.drawArc(QRectF(points[1] - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius)),
                    qRound(16 * one.angle()), qRound(16 * std::remainder(one.angleTo(other), 360)));
}

/// Paints a shape's name under the shape if there is space, and always inside the pane.
void paintName(PanePainter& painter, const QRectF& shape, const QString& text) {
    const QRectF& inner = painter.inner();
    if (!shape.adjusted(-1, -1, 1, 1).intersects(inner)) return;
    QRectF box = painter.textBox(inner, Qt::AlignLeft | Qt::AlignTop, text);
    box.setWidth(std::min(box.width() + 2, inner.width()));
    const bool fitsUnder = shape.bottom() + 8 + box.height() < inner.bottom() - 20;
    box.moveTop(std::max(fitsUnder ? shape.bottom() + 8 : shape.top() - 8 - box.height(), inner.top() + 20));
    box.moveLeft(std::max(std::min(shape.center().x() - (box.width() / 2), inner.right() - box.width()),
                          inner.left()));
    painter.paintCaption(box, Qt::AlignCenter, text);
}

}  // namespace

void paintMeasurements(PanePainter& painter, const Item& item, const Tile& tile) {
    if (item.view.framing.arrangement != Arrangement::Single) return;
    painter.setClipRect(painter.logical(tile.clip));
    for (const Measurement& measurement : item.work.measurements) {
        const MeasurementOutline shape(item, measurement, tile);
        const QPolygonF outline = painter.logical(shape.outline);
        if (outline.isEmpty()) continue;
        for (const QPen& pen :
             {QPen(QColor(0, 0, 0, 130), 3),
              QPen(measurementColour, 1.4, shape.leavesSlice ? Qt::DotLine : Qt::SolidLine)}) {
            painter.setPen(pen);
            painter.setBrush(Qt::NoBrush);
            painter.drawPolyline(outline);
            if (measurement.kind == Measurement::Kind::Angle) paintArc(painter, outline);
            if (!measurement.isRegion())
                for (const QPointF& point : outline) painter.drawEllipse(point, 1.2, 1.2);
        }
        paintName(painter,
                  measurement.isRegion() ? outline.boundingRect()
                                         : QRectF(std::ranges::max(outline, {}, &QPointF::y), QSizeF(0, 0)),
                  measurement.isRegion() ? qt(measurement.name)
                                         : qt(measurement.name) + " · " + sizeText(item, measurement));
    }
    painter.setClipping(false);
}

void paintHandles(PanePainter& painter, const Item& item, const Tile& tile, const Measurement* selected,
                  bool canRotate) {
    if (item.view.framing.arrangement != Arrangement::Single) return;
    painter.setClipRect(painter.logical(tile.clip));
    for (int index = 0; const QPointF& handle : canRotate ? rotationHandles(item, tile) : QPolygonF())
        painter.paintHandle(handle, axisColours.at(index++ < 2 ? tile.axes.across : tile.axes.down));
    for (const QPointF& handle :
         selected != nullptr ? MeasurementOutline(item, *selected, tile).handles : QPolygonF())
        painter.paintHandle(handle, measurementColour);
    painter.setClipping(false);
}

}  // namespace texelscope
