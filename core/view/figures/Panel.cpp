#include "core/view/figures/Panel.h"
#include "core/base/Text.h"
#include "core/view/Wording.h"
#include "core/view/pictures/Annotations.h"
#include <QObject>

namespace texelscope {
namespace {

/// The part of a 3D view that is not clear, with a little margin.
QRectF seenPartOf(const QImage& view) {
    QRect seen;
    for (int y = 0; y < view.height(); ++y)
        for (int x = 0; x < view.width(); ++x)
            if (qAlpha(view.pixel(x, y)) > 2) seen |= QRect(x, y, 1, 1);
    // A speck is not blown up to fill the page.
    const int margin = std::max(3 + (std::max(seen.width(), seen.height()) / 40),
                                (view.width() / 8) - (std::min(seen.width(), seen.height()) / 2));
    return seen.isEmpty() ? view.rect() : seen.adjusted(-margin, -margin, margin, margin) & view.rect();
}

/// The rectangle around a pane's images, which may reach beyond the pane. Null if they fill it whatever its
/// size.
QRectF imagesIn(const Shot& shot) {
    QRectF images;
    for (const Tile& tile : shot.layout().tiles())
        if (!tile.beyondEdges) images |= tile.shear().mapRect(tile.image);
    return images;
}

QStringList headingOf(const Shot& shot) {
    const Item& item = shot.item;
    const Comparing& comparing = item.view.comparing;
    QStringList parts;
    if (shot.namesItem)
        parts << longNameOf(comparing.reference && comparing.showsReference ? comparing.reference->described()
                                                                            : *item.dataset);
    if (shot.pane == volumePane || !item.showsSlices()) return parts;
    const Tile tile = shot.layout().currentTile();
    QStringList slice = sliceTitle(item, tile);
    const qsizetype position = item.dataset->geometry.oriented ? 1 : 0;
    if (!tile.rotation) slice[position] = positionTextOf(item, tile);
    // A projection of the whole volume has no position.
    if (tile.planes.count > 1 && !item.view.slab.thickness) slice.removeAt(position);
    return parts + slice;
}

}  // namespace

Panel::Panel(Shot whole, const FigureStyle& style, Engine& engine, const Task& task)
    : shot(std::move(whole)), data({}, shot.size) {
    QStringList headings = style.has(FigurePart::Title) ? headingOf(shot) : QStringList();
    if (style.has(FigurePart::ColourBar)) bars = colourBarsOf(shot.item, shot.pane == volumePane);
    if (style.quantity && !bars.empty()) bars.front().label = *style.quantity;
    for (ColourBar& bar : bars)
        if (!style.has(FigurePart::Quantity)) bar.label.clear();
    if (shot.pane == volumePane) {
        Shot small = shot.resized(shot.size.scaled(320, 320, Qt::KeepAspectRatio).expandedTo({1, 1}));
        std::tie(small.isAnnotated, small.background, small.item.view.rendering.hasShadows) =
            std::tuple(false, Qt::transparent, false);
        const Picture picture = pictureOf(engine, small, task);
        const double scale = data.width() / small.size.width();
        if (style.cropsVolume)
            data &= QTransform::fromScale(scale, scale).mapRect(seenPartOf(picture.finished({})));
        if (picture.reduction())
            headings << QObject::tr("reduced to %1").arg(qt(formatSize(picture.reduction()->size)));
    } else if (const QRectF images = imagesIn(shot); !images.isNull()) {
        data &= images;
        const Tile tile = shot.layout().currentTile();
        if (style.has(FigurePart::Axes) && shot.item.view.framing.arrangement == Arrangement::Single)
            axes = {{shot.item, tile, data, Qt::Horizontal}, {shot.item, tile, data, Qt::Vertical}};
    }
    heading = headings.join(", ");
}

std::pair<Shot, QRect> Panel::shotOf(const QSize& pixels, const FigureStyle& style) const {
    const double factor = std::max(pixels.width() / data.width(), pixels.height() / data.height());
    Shot made = shot;
    QRect part({}, pixels);
    if (shot.pane == volumePane) {
        // The rays beside the data meet nothing, and cost little.
        made.size = (QSizeF(shot.size) * factor).toSize().expandedTo(pixels);
        if (std::max(made.size.width(), made.size.height()) > largestPictureSide)
            made.size.scale(largestPictureSide, largestPictureSide, Qt::KeepAspectRatio);
        const double scale = 1.0 * made.size.width() / shot.size.width();
        part = QRect((data.topLeft() * scale).toPoint(),
                     made.size.width() < largestPictureSide && made.size.height() < largestPictureSide
                         ? pixels
                         : (data.size() * scale).toSize());
    } else {
        const PaneLayout layout = shot.layout();
        const QPointF middle = QRectF({}, shot.size).center();
        const QRectF images = imagesIn(shot);
        // A layout starts its images on a whole pixel, which the new camera must not magnify.
        Camera camera = layout.pannedBy(middle - data.center());
        camera.zoom = layout.zoomedBy(1, middle).zoom.value() * factor *
                      (1 + (1 / std::min(data.width(), data.height())));
        made.item.view.framing.cameras[shot.pane] = images == data ? Camera() : camera;
        double& wipe = made.item.view.comparing.wipe;
        wipe = std::clamp(((wipe * shot.size.width()) - data.left()) / data.width(), 0.0, 1.0);
        made.size = pixels;
    }
    constexpr double screenPixelsPerInch = 130;
    made.isAnnotated = false;
    made.pixelRatio = std::max(style.pixelsPerInch / screenPixelsPerInch, 0.5);
    made.background = style.groundColour();
    made.clearsNan = !shot.item.dataset->isColour && !shot.item.view.comparing.showsError();
    return {std::move(made), part};
}

std::vector<Panel> panelsOf(std::span<const Shot> shots, const FigureStyle& style, Engine& engine,
                            const Task& task) {
    std::vector<Panel> panels;
    for (Shot shot : shots) {
        Comparing& comparing = shot.item.view.comparing;
        if (shot.pane != volumePane && comparing.isSplit() && comparing.mode == CompareMode::SideBySide) {
            std::tie(comparing.mode, shot.namesItem) = std::pair(CompareMode::Toggle, true);
            shot.size.setWidth(std::max(shot.size.width() / 2, 2));
            panels.emplace_back(shot, style, engine, task);
            comparing.showsReference = true;
        }
        panels.emplace_back(std::move(shot), style, engine, task);
    }
    return panels;
}

}  // namespace texelscope
