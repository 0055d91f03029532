#include "core/view/pictures/Annotations.h"

#include "core/engine/analysis/Description.h"
#include "core/scene/items/ItemObjects.h"
#include "core/scene/looks/ColourMaps.h"
#include "core/scene/looks/Shading.h"
#include "core/scene/slices/Planes.h"
#include "core/view/Wording.h"
#include "core/view/layout/Scales.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/Arrows.h"
#include "core/view/pictures/ColourBars.h"
#include "core/view/pictures/CurvePainting.h"
#include "core/view/pictures/Guides.h"
#include "core/view/pictures/MeasurementPainting.h"
#include "core/view/pictures/TexelLabels.h"

namespace texelscope {
namespace {

QString referenceName(const Item& item) {
    const Comparing& comparing = item.view.comparing;
    const QString name =
        item.comparesWithOriginal() ? QObject::tr("original") : qt(comparing.reference->described().name);
    return comparing.isByIndex ? QObject::tr("%1, by index").arg(name) : name;
}

QString obliqueTitle(const Item& item, int axis) {
    const Transform scene = sceneOf(*item.dataset, item.size());
    const Real3 normal = planeOf(item, axis).through(scene).normal();
    const Real3 straight = scene.axes[(axis + 1) % 3].cross(scene.axes[(axis + 2) % 3]);
    return QObject::tr("oblique %1°")
        .arg(qRadiansToDegrees(std::atan2(lengthOf(normal.cross(straight)), normal.dot(straight))), 0, 'f',
             1);
}

/// The parts of a title that say which channels show, and through which tone map.
QStringList channelsTitleOf(const Item& item) {
    const ViewState& view = item.view;
    QStringList parts;
    if (item.isComposite() && item.groups.size() > 1) parts << qt(item.groups[view.group].name);
    if (!item.isComposite() && !item.isBlended() && !item.showsAllChannels() &&
        item.dataset->layout.image.channels > 1)
        parts
            << QObject::tr("channel %1").arg(qt(item.dataset->channelNames.at(item.shownChannels().front())));
    if (item.shown != item.filteredNode() && !item.showsPolar())
        parts << (view.field.colour == FieldView::Colour::Magnitude ? QObject::tr("magnitude")
                                                                    : QObject::tr("direction"));
    if (const ToneMapping& tone = view.tone();
        tone.showsLight() && tone.transform.kind != ViewTransform::Kind::None)
        parts << (failureOf([&] { requireViewTransform(item); }) ? QObject::tr("%1 has failed") : "%1")
                     .arg(qt(tone.transform.title()));
    return parts;
}

/// A pane's title, which describes the tiles. While frames play, the tiles may be one frame behind the item.
QString titleOf(const Item& item, const PaneLayout& layout, const std::vector<Tile>& tiles) {
    const ViewState& view = item.view;
    QStringList parts;
    if (view.framing.arrangement == Arrangement::Panorama) {
        parts << QObject::tr("%1° view").arg(qt(toRoundedText(view.framing.panoramaCamera.fieldOfView, 3)));
    } else if (item.showsSlices()) {
        parts << sliceTitle(item, layout.currentTile());
    } else {
        parts << QString("%1%").arg(textWithin(100 * layout.currentTile().texelSize().width(), 1000));
    }
    if (item.isComposite() && !view.comparing.showsError()) {
        if (!view.swizzle.empty()) parts << '.' + qt(view.swizzle);
        if (view.normals.style == NormalView::Style::LengthError)
            parts << QObject::tr("length of normals, from blue at −10% to red at +10%");
    }
    if (item.dataset->layout.faces > 1 && view.framing.arrangement == Arrangement::Single)
        parts << qt(faceNames.at(view.subresource.face));
    if (item.dataset->layout.levels > 1 && view.framing.arrangement != Arrangement::Mips)
        parts << QObject::tr("mip %1").arg(static_cast<double>(view.subresource.level) + view.sampling.lod);
    if (const std::string time = timeOf(
            *item.dataset, std::min((tiles.empty() ? view.subresource : tiles.front().subresource).frame,
                                    item.dataset->layout.frames - 1));
        !time.empty() && item.dataset->layout.frames > 1)
        parts << qt(time);
    parts << channelsTitleOf(item);
    if (columnToneOf(item)) parts << QObject::tr("coloured by %1").arg(qt(view.objects.colourColumn));
    if (!item.isComplete()) parts << QObject::tr("incomplete");
    if (item.showsOriginal && !runningSteps(item.work.stack).empty()) parts << QObject::tr("original");
    if (view.comparing.showsError() || (view.comparing.reference && view.comparing.showsReference))
        parts << comparisonTitle(item);
    return parts.join(" · ");
}

void paintSplit(PanePainter& painter, const Item& item, const PaneLayout& layout) {
    const double x = layout.parts().back().clip.left() / painter.ratio();
    const QRectF& inner = painter.inner();
    painter.setPen(QPen(theme().accent, 1));
    painter.drawLine(QLineF(x, 0, x, painter.device()->height()));
    painter.setBrush(theme().accent);
    if (item.view.comparing.mode == CompareMode::Wipe)
        painter.drawRoundedRect(QRectF(x - 3, inner.center().y() - 14, 6, 28), 3, 3);
    const QRectF names = inner.adjusted(0, 26, 0, 0);
    painter.paintCaption({names.topLeft(), QPointF(x - 9, names.bottom())}, Qt::AlignRight | Qt::AlignTop,
                         item.comparesWithOriginal() ? QObject::tr("filtered") : qt(item.dataset->name));
    painter.paintCaption({QPointF(x + 9, names.top()), names.bottomRight()}, Qt::AlignLeft | Qt::AlignTop,
                         referenceName(item));
}

void paintLetters(PanePainter& painter, const Item& item, const Tile& tile, const QRectF& title) {
    for (const auto& [letter, side] : orientationLettersOf(item, tile)) {
        QRectF room = painter.inner();
        if (side.testFlag(Qt::AlignTop) && title.right() + 14 > room.center().x())
            room.setTop(title.bottom() + 4);
        painter.paintCaption(room, side, letter);
    }
}

/// Names the marks that were asked for, and those of NaN and infinity where the image has any.
void paintLegend(PanePainter& painter, const Marks& marks, const NonFiniteKinds& present) {
    const bool infinities = marks.infinite && present.infinite;
    QRectF room = painter.inner();
    for (const auto& [shown, name, colour] :
         {std::tuple(marks.clipped, QObject::tr("above range"), aboveRangeColour),
          {marks.clipped, QObject::tr("below range"), belowRangeColour},
          {marks.negative, QObject::tr("negative"), negativeColour},
          {infinities, "+Inf", plusInfinityColour},
          {infinities, "−Inf", minusInfinityColour},
          {marks.nan && present.nan, "NaN", nanColour}})
        if (shown)
            room.setTop(painter.paintCaption(room, Qt::AlignRight | Qt::AlignTop, name, colour).bottom() + 5);
}

void paintScaleBar(PanePainter& painter, const Item& item, const Tile& tile) {
    const QRectF& inner = painter.inner();
    const std::optional<ScaleBar> scale =
        scaleBarOf(item, tile, std::min(110.0, inner.width() / 3) * painter.ratio());
    if (!scale) return;
    const QString& text = scale->text;
    const QRectF bar(inner.left(), inner.bottom() - 2, scale->pixels / painter.ratio(), 2);
    const QRectF box = painter.textBox(inner.adjusted(0, 0, 0, -4), Qt::AlignLeft | Qt::AlignBottom, text);
    painter.paintPlate(box.united(bar));
    painter.fillRect(bar, theme().quiet);
    painter.paintText(box, text, theme().quiet);
}

}  // namespace

QString comparisonTitle(const Item& item) {
    const Comparing& comparing = item.view.comparing;
    const QString name = referenceName(item);
    if (comparing.showsReference) return QObject::tr("reference: %1").arg(name);
    const std::array errors{QObject::tr("signed error from %1"), QObject::tr("absolute error from %1"),
                            QObject::tr("relative error from %1"), QObject::tr("FLIP error from %1")};
    return errors.at(static_cast<int>(comparing.mode) - static_cast<int>(CompareMode::SignedError)).arg(name);
}

QStringList sliceTitle(const Item& item, const Tile& tile) {
    const std::array projections{QObject::tr("maximum of %1 slices"), QObject::tr("minimum of %1 slices"),
                                 QObject::tr("mean of %1 slices")};
    QStringList parts;
    if (item.dataset->geometry.oriented) parts << anatomicalName(tile.axes);
    parts << (tile.rotation ? obliqueTitle(item, tile.axes.normal)
                            : QString("%1 %2").arg("xyz"[tile.axes.normal]).arg(tile.index));
    if (tile.planes.count > 1)
        parts << projections.at(static_cast<std::size_t>(tile.projection) - 1)
                     .arg(item.view.slab.thickness ? QString::number(tile.planes.count) : QObject::tr("all"));
    return parts;
}

QString anatomicalName(const PaneAxes& axes) {
    return std::array{QObject::tr("Sagittal"), QObject::tr("Coronal"), QObject::tr("Axial")}.at(
        axes.worldNormal);
}

void annotateSlices(PanePainter& painter, const Item& item, const PaneLayout& layout, const PaneFrame& frame,
                    const NonFiniteKinds& present, bool namesItem) {
    const Arrangement arrangement = item.view.framing.arrangement;
    const Scene scene(item);
    if (frame.request.curve) {
        paintCurves(painter, item, frame);
        painter.paintCaption(painter.inner(), Qt::AlignLeft | Qt::AlignTop, qt(item.dataset->name));
        return;
    }
    paintTexels(painter, frame.request.toneOf(scene.base, false), frame);
    painter.setFont(smallFont());
    paintGuides(painter, item, layout, frame.request.tiles);
    painter.setRenderHint(QPainter::Antialiasing);
    paintArrows(painter, item, frame);
    for (const Tile& tile : frame.request.tiles) paintMeasurements(painter, item, tile);
    if (item.view.comparing.isSplit()) paintSplit(painter, item, layout);
    const QString name = namesItem ? qt(item.dataset->name) + " · " : "";
    const QRectF title = painter.paintCaption(
        painter.inner(), Qt::AlignLeft | Qt::AlignTop, name + titleOf(item, layout, frame.request.tiles),
        item.showsSlices() ? axisColours.at(layout.axes().normal) : QColor());
    paintLegend(painter, item.view.marks, present);
    if (frame.exactFraction < 1)
        painter.paintCaveat(title,
                            QObject::tr("approximate · %1 exact").arg(percentText(frame.exactFraction)));
    else if (frame.smallerLevel)
        painter.paintCaveat(title,
                            QObject::tr("approximate · level %1 of the pyramid").arg(*frame.smallerLevel));
    paintLetters(painter, item, layout.currentTile(), title);
    if (arrangement != Arrangement::Panorama && arrangement != Arrangement::Mips)
        paintScaleBar(painter, item, layout.currentTile());
    if (item.showsAllChannels() && !item.view.looks.empty())
        paintColourBarsOfCells(painter, item, frame.request.tiles);
    else
        paintColourBars(painter, colourBarsOf(item, false));
}

}  // namespace texelscope
