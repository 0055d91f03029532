#include "core/view/layout/PaneLayout.h"

#include "core/scene/slices/Planes.h"

#include <algorithm>
#include <cmath>

namespace texelscope {
namespace {

std::vector<PaneLayout::Part> partsOf(const Comparing& comparing, const QRect& pane) {
    if (!comparing.isSplit()) return {{pane, pane}};
    const bool wipes = comparing.mode == CompareMode::Wipe;
    const int cut = wipes ? qRound(comparing.wipe * pane.width()) : pane.width() / 2;
    const QRect left(0, 0, cut, pane.height());
    const QRect right(cut, 0, wipes ? pane.width() - cut : cut, pane.height());
    return {{wipes ? pane : left, left}, {wipes ? pane : right, right, true}};
}

QPointF panOf(const Camera& camera) {
    return {camera.pan.x, camera.pan.y};
}

}  // namespace

PaneLayout::PaneLayout(const Item& item, int normalAxis, const QSize& viewport, const QSizeF& margin)
    : m_item(&item), m_axes(item, normalAxis), m_sheet(item, m_axes),
      m_camera(item.view.framing.cameras[normalAxis]),
      m_beyondEdges(item.view.beyondEdges && item.view.framing.arrangement == Arrangement::Single),
      m_parts(partsOf(item.view.comparing, QRect({}, viewport.expandedTo({2, 1})))) {
    const QSizeF frame = m_parts.front().frame.size();
    const QSizeF room = (frame - (2 * margin)).expandedTo(frame / 2) / (m_beyondEdges ? 2 : 1);
    m_fittingZoom = std::min(room.width() / m_sheet.extent.x(),
                             room.height() / ((m_sheet.extent.y() * m_sheet.aspect) +
                                              (m_sheet.extent.x() * std::abs(m_axes.skew))));
    m_zoom = m_camera.zoom.value_or(m_fittingZoom);
}

const PaneLayout::Part& PaneLayout::partAt(const QPointF& pixel) const {
    return pixel.x() < m_parts.back().clip.left() ? m_parts.front() : m_parts.back();
}

Tile PaneLayout::tileOf(const Sheet::Cell& cell, const Part& part) const {
    // The sheet starts on a whole pixel, so that panning never resamples.
    const QPointF exact = QRectF(part.frame).center() - pixelsOf((m_sheet.extent / 2) + panOf(m_camera));
    const QPointF corner = QPointF(std::round(exact.x()), std::round(exact.y())) + pixelsOf(cell.corner);
    Tile tile{{.axes = m_axes,
               .subresource = cell.subresource,
               .channel = cell.channel,
               .ofReference = part.ofReference,
               .size = m_item->sizeAt(cell.subresource.level),
               .index = cell.index,
               .grid = m_item->grid,
               .beyondEdges = m_beyondEdges,
               .skew = m_sheet.cells.size() == 1 ? m_axes.skew : 0,
               .rotation = rotationOf(*m_item, m_axes.normal),
               .projection = m_item->view.slab.mode,
               .planes = slabPlanesOf(*m_item, m_axes.normal)},
              {corner, corner + pixelsOf(m_sheet.cellExtent)},
              part.clip};
    if (m_item->showsCurve()) {
        tile.image.setTop(part.clip.top());
        tile.image.setHeight(part.clip.height());
    }
    const Real3 centre{tile.depth, tile.depth, tile.depth};
    tile.depth =
        tile.rotation ? depthOf(*m_item, m_axes.normal) : tile.grid.even(centre, tile.size)[m_axes.normal];
    return tile;
}

std::vector<Tile> PaneLayout::tiles() const {
    std::vector<Tile> tiles;
    if (m_item->view.framing.arrangement == Arrangement::Panorama) return tiles;
    for (const Part& part : m_parts)
        for (const Sheet::Cell& cell : m_sheet.cells)
            if (const Tile tile = tileOf(cell, part); !tile.covered().isEmpty()) tiles.push_back(tile);
    return tiles;
}

std::optional<ImagePoint> PaneLayout::imagePointAt(const QPointF& pixel) const {
    const Part& part = partAt(pixel);
    if (m_item->view.framing.arrangement == Arrangement::Panorama) {
        ImagePoint imagePoint = imagePointTowards(*m_item, panoramaIn(part).directionAt(pixel));
        imagePoint.ofReference = part.ofReference;
        return imagePoint;
    }
    for (const Sheet::Cell& cell : m_sheet.cells)
        if (const Tile tile = tileOf(cell, part); m_sheet.cells.size() == 1 || tile.image.contains(pixel))
            return tile.imagePointAt(pixel);
    return std::nullopt;
}

Camera PaneLayout::pannedBy(const QPointF& pixels) const {
    return confined(panOf(m_camera) - texelsOf(pixels), m_camera.zoom);
}

Camera PaneLayout::zoomedBy(double factor, const QPointF& pixel) const {
    constexpr double largestTexel = 1024;
    const double finest = m_zoom * std::min(m_sheet.aspect, 1.0);
    const double smallest = std::min(m_fittingZoom / (16 * m_zoom), 1 / finest);
    factor = std::clamp(factor, std::min(smallest, 1.0), std::max(largestTexel / finest, 1.0));
    const QPointF fromMiddle = texelsOf(pixel - QRectF(partAt(pixel).frame).center());
    return confined(panOf(m_camera) + (fromMiddle * (1 - (1 / factor))), m_zoom * factor);
}

/// Limits panning so that the sheet cannot be lost. The middle of the pane stays on the sheet, or next to it
/// if the image is shown beyond its edges.
Camera PaneLayout::confined(const QPointF& pan, std::optional<double> zoom) const {
    const QPointF reach = m_sheet.extent * (m_beyondEdges ? 1 : 0.5);
    return {{std::clamp(pan.x(), -reach.x(), reach.x()), std::clamp(pan.y(), -reach.y(), reach.y())}, zoom};
}

void zoom(Item& item, const PaneLayout& layout, double factor, const QPointF& pixel) {
    Framing& framing = item.view.framing;
    if (framing.arrangement == Arrangement::Panorama)
        framing.panoramaCamera.fieldOfView /= factor;
    else
        framing.cameras[layout.axes().normal] = layout.zoomedBy(factor, pixel);
}

void goTo(Item& item, const ImagePoint& imagePoint, double texelPixels) {
    item.pin(imagePoint);
    Framing& framing = item.view.framing;
    if (framing.arrangement == Arrangement::Panorama) {
        framing.panoramaCamera =
            panoramaCameraTowards(directionOf(item, imagePoint), framing.panoramaCamera.fieldOfView);
        return;
    }
    for (int normal = 0; normal < 3; ++normal) {
        const PaneAxes axes(item, normal);
        const Sheet sheet(item, axes);
        const QPointF extent = extentOf(axes, item.size());
        const QPointF scale(sheet.cellExtent.x() / extent.x(), sheet.cellExtent.y() / extent.y());
        Camera& camera = framing.cameras[normal];
        // A small image that is fitted to the pane may already have larger texels than are wanted.
        constexpr double narrowPane = 400;
        const double wanted = texelPixels / scale.x();
        if (camera.zoom.value_or(narrowPane / sheet.extent.x()) < wanted) camera.zoom = wanted;
        if (!camera.zoom) continue;
        const QPointF texels = fromCorner(
            axes, rotationOf(item, normal).value_or(Transform()).inverted()(item.evenOf(imagePoint.position)),
            item.size());
        const QPointF pan = sheet.cells[sheet.current].corner +
                            QPointF(texels.x() * scale.x(), texels.y() * scale.y()) - (sheet.extent / 2);
        camera.pan = {pan.x(), pan.y() + (sheet.cells.size() == 1 ? axes.skew * pan.x() / sheet.aspect : 0)};
    }
}

void arrange(Item& item, Arrangement arrangement) {
    Framing& framing = item.view.framing;
    if (std::exchange(framing.arrangement, arrangement) == arrangement) return;
    framing.cameras = {};
    showFace(item, static_cast<int>(item.view.subresource.face));
}

void showFace(Item& item, int face) {
    Framing& framing = item.view.framing;
    item.view.subresource.face = face;
    if (framing.arrangement == Arrangement::Panorama && item.dataset->layout.isCube())
        framing.panoramaCamera =
            panoramaCameraTowards(axesOfFace(face).out, framing.panoramaCamera.fieldOfView);
}

}  // namespace texelscope
