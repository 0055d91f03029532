#include "core/view/pictures/VolumeAnnotations.h"

#include "core/base/Text.h"
#include "core/engine/analysis/Description.h"
#include "core/view/Wording.h"
#include "core/view/layout/Planes.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/Annotations.h"
#include "core/view/pictures/ColourBars.h"

namespace texelscope {
namespace {

constexpr double markerRadius = 24;

QPointF markerCentre(const QSize& viewport, double pixelRatio) {
    const double inset = (markerRadius + 16) * pixelRatio;
    return {inset, viewport.height() - inset};
}

std::vector<AxisEnd> backToFront(const VolumeLayout& layout,
                                 const std::function<QPointF(int, bool)>& pixelOf) {
    std::vector<AxisEnd> ends;
    for (int axis = 0; axis < 3; ++axis)
        for (const bool high : {false, true}) ends.push_back({axis, high, pixelOf(axis, high)});
    std::ranges::sort(
        ends, {}, [&](const AxisEnd& end) { return layout.directionOf(end.axis).z * (end.high ? -1 : 1); });
    return ends;
}

QColor faded(QColor colour, float alpha) {
    colour.setAlphaF(alpha);
    return colour;
}

void paintPath(PanePainter& painter, const VolumeLayout& layout, const std::vector<Real3>& fractions,
               bool closed) {
    QPolygonF pixels;
    for (const Real3& fraction : fractions) pixels << layout.pixelOf(fraction);
    if (closed && !pixels.isEmpty()) pixels << pixels.front();
    painter.drawPolyline(painter.logical(pixels));
}

/// Paints a box's edges. Edges at the back are left out, or they would seem to be in front of the box's
/// contents.
void paintBox(PanePainter& painter, const VolumeLayout& layout, const Real3& low, const Real3& high) {
    for (int edge = 0; edge < 12; ++edge) {
        const int along = edge / 4;
        Real3 from = low;
        bool isSeen = false;
        for (const auto& [axis, isHigh] :
             {std::pair((along + 1) % 3, edge % 2 == 1), {(along + 2) % 3, edge % 4 > 1}}) {
            if (isHigh) from[axis] = high[axis];
            isSeen = isSeen || layout.faces(axis, isHigh, from);
        }
        Real3 to = from;
        to[along] = high[along];
        if (isSeen) paintPath(painter, layout, {from, to}, false);
    }
}

void paintMeasurementsIn3d(PanePainter& painter, const Item& item, const VolumeLayout& layout) {
    for (const Measurement& measurement : item.work.measurements) {
        const std::vector<Real3> fractions = fractionsOf(item, measurement);
        Real3 low;
        Real3 high;
        for (int axis = 0; axis < 3; ++axis)
            std::tie(low[axis], high[axis]) = std::minmax(fractions.front()[axis], fractions.back()[axis]);
        if (!measurement.isRegion()) paintPath(painter, layout, fractions, false);
        if (measurement.kind == Measurement::Kind::Box) paintBox(painter, layout, low, high);
        for (int axis = 0; axis < 3 && measurement.kind == Measurement::Kind::Ellipsoid && low != high;
             ++axis) {
            const Cut equator{(low + high) / 2, Transform().axes[axis], Transform().axes[(axis + 1) % 3]};
            paintPath(painter, layout, sectionOfEllipsoid(equator, low, high), true);
        }
    }
}

void paintMarker(PanePainter& painter, const Geometry& geometry, const VolumeLayout& layout,
                 const QSize& viewport) {
    const QPointF centre = markerCentre(viewport, painter.ratio()) / painter.ratio();
    for (const auto& [axis, high, pixel] : markerKnobs(layout, viewport, painter.ratio())) {
        const QColor& colour = axisColours.at(axis);
        const QPointF knob = pixel / painter.ratio();
        painter.setPen(QPen(colour, 1.2));
        if (high) painter.drawLine(centre, knob);
        painter.setBrush(high ? colour : theme().canvas);
        const bool isNamed = high || geometry.oriented;
        painter.drawEllipse(knob, isNamed ? 7.5 : 4, isNamed ? 7.5 : 4);
        if (!isNamed) continue;
        const char letter =
            geometry.oriented ? anatomicalLetter(geometry.direction[axis] * (high ? 1 : -1)) : "XYZ"[axis];
        painter.paintText({knob - QPointF(8, 8), QSizeF(16, 16)}, QString(letter),
                          high ? QColor(0x0e0f12) : theme().text);
    }
}

/// Paints the crosshair in the 3D view. The mark is small, because it shows through whatever is in front of
/// it.
void paintCrosshairIn3d(PanePainter& painter, const Item& item, const VolumeLayout& layout) {
    const QPointF centre = layout.pixelOf(item.fractionOf(item.pinned().position)) / painter.ratio();
    painter.setPen(QPen(QColor(0, 0, 0, 130), 3));
    painter.drawEllipse(centre, 3, 3);
    painter.setPen(QPen(theme().warning, 1.2));
    painter.drawEllipse(centre, 3, 3);
}

}  // namespace

std::vector<AxisEnd> markerKnobs(const VolumeLayout& layout, const QSize& viewport, double pixelRatio) {
    return backToFront(layout, [&](int axis, bool high) {
        const Real3 arm = layout.directionOf(axis) * (high ? markerRadius : -markerRadius) * pixelRatio;
        return markerCentre(viewport, pixelRatio) + QPointF(arm.x, arm.y);
    });
}

Real3 cropSideOf(const Rendering& rendering, int axis, bool high) {
    Real3 middle = (rendering.cropLow + rendering.cropHigh) / 2;
    middle[axis] = (high ? rendering.cropHigh : rendering.cropLow)[axis];
    return middle;
}

std::vector<AxisEnd> cropHandles(const Item& item, const VolumeLayout& layout) {
    if (!item.view.rendering.showsCropBox) return {};
    return backToFront(layout, [&](int axis, bool high) {
        return layout.pixelOf(cropSideOf(item.view.rendering, axis, high));
    });
}

void annotateVolume(PanePainter& painter, const Item& item, const QSize& viewport,
                    const std::optional<Reduction>& reduction) {
    const VolumeLayout layout(item, viewport);
    const Rendering& rendering = item.view.rendering;
    painter.setFont(smallFont());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(rendering.showsCropBox ? theme().accent : faded(theme().quiet, 0.22F), 1));
    paintBox(painter, layout, rendering.cropLow, rendering.cropHigh);
    for (int axis = 0; axis < 3 && rendering.hasPlanes(); ++axis) {
        painter.setPen(QPen(faded(axisColours.at(axis), 0.6F), 1));
        const Cut cut = planeOf(item, axis).through(Transform::scaling(item.size().as<double>()).inverted());
        paintPath(painter, layout, sectionOfBox(cut, rendering.cropLow, rendering.cropHigh), true);
    }
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 110), 2.6), QPen(measurementColour, 1.2)}) {
        painter.setPen(pen);
        paintMeasurementsIn3d(painter, item, layout);
    }
    if (item.view.framing.crosshair != item.homeFraming().crosshair)
        paintCrosshairIn3d(painter, item, layout);
    for (const AxisEnd& side : cropHandles(item, layout))
        painter.paintHandle(side.pixel, axisColours.at(side.axis));
    paintMarker(painter, item.dataset->geometry, layout, viewport);
    QString title = "3D · " + renderModeTitle(rendering.mode);
    const TransferFunction transfer = item.shownTransfer();
    ToneMapping tone = item.view.tone();
    if (rendering.mode == RenderMode::Surface && item.usesColourMap())
        title += ' ' + textWithin(transfer.valueOf(transfer.surface, tone.range), tone.range.width());
    const QRectF box = painter.paintCaption(painter.inner(), Qt::AlignLeft | Qt::AlignTop, title);
    if (reduction)
        painter.paintCaveat(box, QObject::tr("reduced to %1").arg(qt(formatSize(reduction->size))) +
                                     (reduction->fraction < 1
                                          ? QObject::tr(" · %1 read").arg(percentText(reduction->fraction))
                                          : ""));
    if (isProjection(rendering.mode)) tone.range = transfer.projected(rendering.mode, tone.range);
    ItemScene scene(item);
    scene.base.view.tone() = tone;
    paintColourBars(painter, scene, item.usesColourMap() && rendering.mode < RenderMode::Composite);
}

}  // namespace texelscope
