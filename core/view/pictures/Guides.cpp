#include "core/view/pictures/Guides.h"

#include "core/base/Text.h"
#include "core/io/textures/TexelFormat.h"
#include "core/scene/slices/Planes.h"
#include "core/view/Wording.h"
#include "core/view/layout/Outlines.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/TexelLabels.h"

namespace texelscope {
namespace {

void paintPin(PanePainter& painter, const QPointF& point) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::black, 1));
    painter.setBrush(theme().warning);
    painter.drawEllipse(point, 3, 3);
}

/// Paints the other panes' slices as lines, seen edge on, each in its pane's colour. A slab has a line at
/// each side.
void paintSliceLines(PanePainter& painter, const Item& item, const Tile& tile, const QRectF& gap) {
    painter.save();
    painter.setClipRegion(QRegion(painter.clipBoundingRect().toAlignedRect()) - gap.toRect(),
                          Qt::IntersectClip);
    painter.setRenderHint(QPainter::Antialiasing, isTurned(item));
    const QTransform fromPixels =
        tile.shear().inverted() * QTransform::fromScale(1 / painter.ratio(), 1 / painter.ratio());
    for (const auto& [axis, line] : crosshairLines(item, tile)) {
        QColor colour = axisColours.at(axis);
        colour.setAlphaF(0.7F);
        painter.setPen(QPen(colour, 1));
        painter.drawLine(fromPixels.map(line));
        const auto [planes, before] = slabPlanesOf(item, axis);
        if (planes == 1 || !item.view.slab.thickness) continue;
        colour.setAlphaF(0.35F);
        painter.setPen(QPen(colour, 1));
        const std::optional<Transform> rotation = rotationOf(item, axis);
        const QPointF step =
            tile.pixelAtEven(rotation.value_or(Transform()).axes[axis]) - tile.pixelAtEven({});
        const Real3 centre = imagePointOf({}, item.view.framing.crosshair).position;
        for (const double side : {-before - 0.5, planes - before - 0.5}) {
            const double distance =
                rotation ? side : (item.evenOf(centre + Real3{side, side, side}) - item.evenOf(centre))[axis];
            painter.drawLine(fromPixels.map(line.translated(step * distance)));
        }
    }
    painter.restore();
}

void paintCrosshair(PanePainter& painter, const Item& item, const Tile& tile) {
    if (isTurned(item)) {
        const QPointF centre =
            tile.shear().inverted().map(tile.pixelAt(item.pinned().position)) / painter.ratio();
        paintSliceLines(painter, item, tile, {centre - QPointF(7, 7), QSizeF(14, 14)});
        return;
    }
    const Framing& framing = item.view.framing;
    const QRectF texel = rectOf(tile, Region::texel(framing.crosshair), painter.ratio());
    const bool large = texel.width() >= 8 && texel.height() >= 8;
    const QPointF centre =
        tile.shear().inverted().map(tile.pixelAt(imagePointOf({}, framing.crosshair).position)) /
        painter.ratio();
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme().warning, 1));
    if (large) painter.drawRect(texel);
    if (item.showsSlices())
        paintSliceLines(painter, item, tile, large ? texel : QRectF(centre - QPointF(7, 7), QSizeF(14, 14)));
    // Where in its texel the point lies only matters to a filter, or beyond the edges.
    const bool offsetMatters =
        item.view.sampling.sampler.interpolation != Interpolation::Nearest || tile.beyondEdges;
    if (offsetMatters && framing.offset != Framing().offset && (large || !item.showsSlices()))
        paintPin(painter,
                 tile.shear().inverted().map(tile.pixelAt(item.pinned().position)) / painter.ratio());
}

/// Marks only an image's corners, because an outline would hide the seams that tiling is meant to show.
void paintCorners(PanePainter& painter, const Tile& tile) {
    const QRectF image = painter.logical(tile.image);
    painter.setPen(QPen(theme().warning, 1.5));
    for (const QPointF& corner :
         {image.topLeft(), image.topRight(), image.bottomLeft(), image.bottomRight()}) {
        const QPointF inwards(corner.x() < image.center().x() ? 9 : -9,
                              corner.y() < image.center().y() ? 9 : -9);
        painter.drawPolyline(
            QPolygonF({corner + QPointF(inwards.x(), 0), corner, corner + QPointF(0, inwards.y())}));
    }
}

/// Paints the edges of a tile's compressed blocks, once those are far enough apart.
void paintBlockGrid(PanePainter& painter, const Tile& tile, const Index3& block) {
    constexpr double leastPixels = 8;
    const Region visible = tile.visibleTexels();
    if (tile.rotation || visible.empty() ||
        tile.texelSize().width() * static_cast<double>(block.x) < leastPixels * painter.ratio())
        return;
    QList<QLineF> lines;
    for (const int axis : {tile.axes.across, tile.axes.down})
        for (std::int64_t edge = divideRoundingUp(visible.begin[axis], block[axis]) * block[axis];
             edge <= visible.end[axis]; edge += block[axis]) {
            Real3 from = visible.begin.as<double>();
            Real3 to = visible.end.as<double>();
            from[axis] = to[axis] = static_cast<double>(edge);
            lines.emplace_back(tile.pixelAt(from) / painter.ratio(), tile.pixelAt(to) / painter.ratio());
        }
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(QPen(QColor(0, 200, 255, 130), 0));
    painter.drawLines(lines);
}

QString nameOf(const Tile& tile, const Item& item) {
    const std::vector<std::string>& names = item.dataset->channelNames;
    if (tile.channel) return *tile.channel < std::ssize(names) ? qt(names[*tile.channel]) : QString();
    switch (item.view.framing.arrangement) {
    case Arrangement::Mips:
        return QObject::tr("mip %1 · %2").arg(tile.subresource.level).arg(qt(formatSize(tile.size)));
    case Arrangement::Layers: return QObject::tr("layer %1").arg(tile.subresource.layer);
    case Arrangement::Slices: return QString("%1 %2").arg("xyz"[tile.axes.normal]).arg(tile.index);
    default: return qt(faceNames.at(tile.subresource.face));
    }
}

void paintCell(PanePainter& painter, const Tile& tile, const Item& item, bool isCurrent) {
    const QRectF cell = painter.logical(tile.image);
    painter.setRenderHint(QPainter::Antialiasing);
    if (isCurrent && item.view.framing.arrangement != Arrangement::Cross) {
        painter.setPen(QPen(theme().accent, 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(cell.adjusted(-1, -1, 1, 1));
    }
    const QRectF room = cell.adjusted(6, 4, -6, -4);
    const QString name = nameOf(tile, item);
    const QRectF needed = painter.textBox(room, Qt::AlignLeft | Qt::AlignTop, name);
    if (needed.width() < room.width() * 0.8 && needed.height() < room.height() / 3)
        painter.paintCaption(room, Qt::AlignLeft | Qt::AlignTop, name);
}

void paintFaces(PanePainter& painter, const Item& item, const Panorama& panorama) {
    painter.setRenderHint(QPainter::Antialiasing);
    for (int face = 0; face < 6 && item.dataset->layout.isCube(); ++face)
        if (const auto pixel = panorama.pixelOf(directionOf({face, 0.5, 0.1})))
            painter.paintCaption({(*pixel / painter.ratio()) - QPointF(30, 15), QSizeF(60, 30)},
                                 Qt::AlignCenter, qt(faceNames.at(face)));
    if (const auto pixel = panorama.pixelOf(directionOf(item, item.pinned()));
        pixel && item.view.framing.crosshair != item.homeFraming().crosshair)
        paintPin(painter, *pixel / painter.ratio());
}

}  // namespace

void paintGuides(PanePainter& painter, const Item& item, const PaneLayout& layout,
                 const std::vector<Tile>& tiles) {
    const Arrangement arrangement = item.view.framing.arrangement;
    const std::optional<TexelFormat> blocks =
        item.view.showsBlocks ? blockFormatOf(item.dataset->encoding) : std::nullopt;
    for (const Tile& tile : tiles) {
        paintWithin(painter, tile);
        if (blocks && !item.opening.selection.region) paintBlockGrid(painter, tile, blocks->blockSize);
        // A single slice counts as the crosshair's slice even while the next one is being drawn.
        const bool isCurrent = tile.subresource == item.view.subresource &&
                               (!tile.channel || tile.channel == item.view.channel.value_or(0)) &&
                               (arrangement != Arrangement::Slices ||
                                tile.index == item.view.framing.crosshair[tile.axes.normal]);
        if (arrangement != Arrangement::Single) paintCell(painter, tile, item, isCurrent);
        if (tile.beyondEdges) paintCorners(painter, tile);
        if (isCurrent && !painter.hidesCrosshair) paintCrosshair(painter, item, tile);
    }
    painter.resetTransform();
    for (const PaneLayout::Part& part : layout.parts()) {
        painter.setClipRect(painter.logical(part.clip));
        if (arrangement == Arrangement::Panorama) paintFaces(painter, item, layout.panoramaIn(part));
    }
    painter.setClipping(false);
}

}  // namespace texelscope
