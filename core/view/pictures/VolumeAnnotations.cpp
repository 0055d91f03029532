#include "core/view/pictures/VolumeAnnotations.h"

#include "core/base/Text.h"
#include "core/engine/analysis/Description.h"
#include "core/scene/items/ItemObjects.h"
#include "core/scene/looks/Shading.h"
#include "core/scene/slices/Planes.h"
#include "core/scene/volumes/VolumeScene.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/Annotations.h"
#include "core/view/pictures/ColourBars.h"

#include <QObject>
#include <QPainterPath>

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

/// The edges of a box. With `eye`, those at the back are left out.
std::vector<Stroke3> edgesOfBox(const Real3& low, const Real3& high, const VolumeLayout* eye) {
    std::vector<Stroke3> edges;
    for (int edge = 0; edge < 12; ++edge) {
        const int along = edge / 4;
        Real3 from = low;
        bool isSeen = eye == nullptr;
        for (const auto& [axis, isHigh] :
             {std::pair((along + 1) % 3, edge % 2 == 1), {(along + 2) % 3, edge % 4 > 1}}) {
            if (isHigh) from[axis] = high[axis];
            isSeen = isSeen || eye->faces(axis, isHigh, from);
        }
        Real3 to = from;
        to[along] = high[along];
        if (isSeen) edges.emplace_back(from, to);
    }
    return edges;
}

/// Paints measurements in short pieces, each as strong as the volumes in front of it allow. A hidden piece
/// stays faintly visible, so that no measurement gets lost.
void paintMeasurementsIn3d(PanePainter& painter, const Item& item, const VolumeLayout& layout,
                           const QSize& viewport, const DepthMap* depths) {
    constexpr int levels = 5;
    std::array<QPainterPath, levels> paths;
    for (const Measurement& measurement : item.work.measurements)
        for (const auto& [from, to] : strokesOf(item, measurement)) {
            const double length = QLineF(layout.pixelOf(from), layout.pixelOf(to)).length();
            const int pieces = 1 + static_cast<int>(std::fmin(length / 3, 1000));
            const Real3 step = (to - from) / pieces;
            for (int piece = 0; piece < pieces; ++piece) {
                const Real3 middle = from + (step * (piece + 0.5));
                const QPointF pixel = layout.pixelOf(middle);
                const double hidden =
                    depths == nullptr
                        ? 0
                        : hiddenAt(depths->at(pixel.x() / viewport.width(), pixel.y() / viewport.height()),
                                   layout.toEye()(middle).z);
                QPainterPath& path = paths.at(std::lround(hidden * (levels - 1)));
                const QPointF start = layout.pixelOf(from + (step * piece)) / painter.ratio();
                if (path.currentPosition() != start) path.moveTo(start);
                path.lineTo(layout.pixelOf(from + (step * (piece + 1))) / painter.ratio());
            }
        }
    for (int level = 0; level < levels; ++level) {
        painter.setOpacity(1 - (0.8 * level / (levels - 1)));
        painter.strokePath(paths.at(level), QPen(QColor(0, 0, 0, 110), 2.6, Qt::SolidLine, Qt::FlatCap));
        painter.strokePath(paths.at(level), QPen(measurementColour, 1.2, Qt::SolidLine, Qt::FlatCap));
    }
    painter.setOpacity(1);
}

/// Paints the title with its caveats, and the colour bar of what has one.
void paintLegendIn3d(PanePainter& painter, const Item& item, const std::optional<Reduction>& reduction) {
    const Item drawn = drawnItem(item);
    const RenderMode mode = item.view.rendering.mode;
    const bool isObjects = showsSurfaces(drawn) && mode != RenderMode::Slice;
    QString title = "3D · " + (isObjects ? QObject::tr("Surfaces") : renderModeTitle(mode));
    const TransferFunction transfer = drawn.shownTransfer();
    const ToneMapping& tone = drawn.view.tone();
    if (mode == RenderMode::Surface && drawn.usesColourMap() && !isObjects)
        title += ' ' + textWithin(transfer.valueOf(transfer.surface, tone.range), tone.range.width());
    const QRectF box = painter.paintCaption(painter.inner(), Qt::AlignLeft | Qt::AlignTop, title);
    QStringList caveats;
    if (reduction) caveats << QObject::tr("reduced to %1").arg(qt(formatSize(reduction->size)));
    if (reduction && reduction->fraction < 1)
        caveats << QObject::tr("%1 read").arg(percentText(reduction->fraction));
    std::size_t channels = 0;
    for (const VolumeLayer& layer : volumeLayersOf(item))
        channels += std::max<std::size_t>(layer.tinted.size(), 1);
    if (channels > Rays::mostLayers)
        caveats << QObject::tr("only %1 of %2 layers and channels").arg(Rays::mostLayers).arg(channels);
    if (!caveats.isEmpty()) painter.paintCaveat(box, caveats.join(" · "));
    paintColourBars(painter, colourBarsOf(item, true));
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

std::vector<Stroke3> strokesOf(const Item& item, const Measurement& measurement) {
    const std::vector<Real3> fractions = fractionsOf(item, measurement);
    Real3 low;
    Real3 high;
    for (int axis = 0; axis < 3; ++axis)
        std::tie(low[axis], high[axis]) = std::minmax(fractions.front()[axis], fractions.back()[axis]);
    if (measurement.kind == Measurement::Kind::Box) return edgesOfBox(low, high, nullptr);
    std::vector<Stroke3> strokes;
    for (std::size_t index = 1; index < fractions.size() && !measurement.isRegion(); ++index)
        strokes.emplace_back(fractions[index - 1], fractions[index]);
    for (int axis = 0; axis < 3 && measurement.isRegion() && low != high; ++axis) {
        const Cut equator{(low + high) / 2, Transform().axes[axis], Transform().axes[(axis + 1) % 3]};
        const std::vector<Real3> ring = sectionOfEllipsoid(equator, low, high);
        for (std::size_t index = 0; index < ring.size(); ++index)
            strokes.emplace_back(ring[index], ring[(index + 1) % ring.size()]);
    }
    return strokes;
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
                    const std::optional<Reduction>& reduction, const DepthMap* depths) {
    const VolumeLayout layout(item, viewport);
    const Rendering& rendering = item.view.rendering;
    painter.setFont(smallFont());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(rendering.showsCropBox ? theme().accent : faded(theme().quiet, 0.22F), 1));
    // Edges at the back would seem to be in front of the box's contents.
    for (const auto& [from, to] : edgesOfBox(rendering.cropLow, rendering.cropHigh, &layout))
        paintPath(painter, layout, {from, to}, false);
    if (const std::optional<Cut> cut = clippingPlaneOf(item)) {
        painter.setPen(QPen(faded(theme().accent, 0.5F), 1));
        paintPath(painter, layout, sectionOfBox(*cut, rendering.cropLow, rendering.cropHigh), true);
    }
    for (int axis = 0; axis < 3 && rendering.hasPlanes(); ++axis) {
        painter.setPen(QPen(faded(axisColours.at(axis), 0.6F), 1));
        const Cut cut = planeOf(item, axis).through(Transform::scaling(item.size().as<double>()).inverted());
        paintPath(painter, layout, sectionOfBox(cut, rendering.cropLow, rendering.cropHigh), true);
    }
    paintMeasurementsIn3d(painter, item, layout, viewport, depths);
    if (item.view.framing.crosshair != item.homeFraming().crosshair)
        paintCrosshairIn3d(painter, item, layout);
    for (const AxisEnd& side : cropHandles(item, layout))
        painter.paintHandle(side.pixel, axisColours.at(side.axis));
    paintMarker(painter, item.dataset->geometry, layout, viewport);
    paintLegendIn3d(painter, item, reduction);
}

}  // namespace texelscope
