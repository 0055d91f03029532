#include "core/view/figures/PanelDrawing.h"
#include "core/engine/analysis/Description.h"
#include "core/kernels/drawing/Span.h"
#include "core/scene/items/Space.h"
#include "core/view/Wording.h"
#include "core/view/figures/Contours.h"
#include "core/view/layout/Outlines.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/Arrows.h"
#include "core/view/pictures/MeasurementText.h"
#include "core/view/pictures/VolumeAnnotations.h"

namespace texelscope {
namespace {

constexpr double inset = 55;

/// Draws over one panel, and keeps lines inside it.
class PanelPainter {
public:
    PanelPainter(Drawing& drawing, const Panel& panel, const FigureStyle& style, QImage image,
                 const QRect& part)
        : m_drawing(&drawing), m_style(&style), m_place(panel.place), m_image(std::move(image)),
          m_toPage(QTransform::fromTranslate(-part.x(), -part.y()) *
                   QTransform::fromScale(m_place.width() / part.width(), m_place.height() / part.height()) *
                   QTransform::fromTranslate(m_place.x(), m_place.y())) {
        drawing.marks.emplace_back(Drawing::Raster{m_place, m_image.copy(part)});
    }

    const QRectF& place() const { return m_place; }
    /// From the shot's pixels to the page.
    const QTransform& toPage() const { return m_toPage; }

    /// Black or white, whichever stands out against a part of the page.
    QColor inkOver(const QRectF& box) const {
        const std::vector<int> greys = greysUnder(box);
        return greys[greys.size() / 2] > 140 ? Qt::black : Qt::white;
    }
    /// The ink for text in a part of the page, which gets a plate if it is both bright and dark.
    QColor prepareForText(const QRectF& box) const {
        const std::vector<int> greys = greysUnder(box);
        const QColor ink = inkOver(box);
        if (ink == Qt::black ? greys[1] < 90 : greys[greys.size() - 2] > 170)
            m_drawing->marks.emplace_back(
                Drawing::Box{box, ink == Qt::black ? QColor(255, 255, 255, 190) : QColor(0, 0, 0, 170)});
        return ink;
    }

    void drawLine(const QPolygonF& pixels, const QPen& pen) const {
        const QPolygonF points = m_toPage.map(pixels);
        const auto flat = [](const QPointF& point) { return Real3{point.x(), point.y(), 0}.as<float>(); };
        QPolygonF piece;
        const auto finish = [&] {
            if (piece.size() > 1) m_drawing->marks.emplace_back(Drawing::Line{piece, pen});
            piece.clear();
        };
        for (qsizetype index = 1; index < points.size(); ++index) {
            const QLineF line(points[index - 1], points[index]);
            const Span inside(flat(line.p1()), flat(line.p2() - line.p1()),
                              flat(m_place.topLeft()) - Float3{0, 0, 1},
                              flat(m_place.bottomRight()) + Float3{0, 0, 1});
            const double enter = std::max(inside.enter, 0.0F);
            const double leave = std::min(inside.leave, 1.0F);
            if (enter > 0 || enter > leave) finish();
            if (enter > leave) continue;
            if (piece.isEmpty()) piece << line.pointAt(enter);
            piece << line.pointAt(leave);
        }
        finish();
    }

    /// Draws a label near a point of the page, and always inside the panel.
    void drawLabel(const QPointF& middle, const QString& text,
                   const std::optional<QColor>& colour = {}) const {
        QRectF box(0, 0, Drawing::widthOf(text, figure::labelSize) + 30, 1.3 * figure::labelSize);
        box.moveCenter(middle);
        box.moveTo(std::max(std::min(box.x(), m_place.right() - box.width()), m_place.x()),
                   std::max(std::min(box.y(), m_place.bottom() - box.height()), m_place.y()));
        if (colour) m_drawing->marks.emplace_back(Drawing::Box{box, QColor(0, 0, 0, 160)});
        const QColor ink = colour ? *colour : prepareForText(box);
        m_drawing->marks.emplace_back(
            Drawing::Text{box.center(), Qt::AlignCenter, text, ink, figure::labelSize});
    }

    /// The most pixels that a scale bar may take.
    double roomForScale() const { return 0.27 * m_place.width() / m_toPage.m11(); }
    void drawScaleBar(const std::optional<ScaleBar>& scale) const {
        if (!scale) return;
        const double length = scale->pixels * m_toPage.m11();
        const double width = std::max(length, Drawing::widthOf(scale->text, figure::labelSize));
        const QRectF bar(m_place.right() - inset - ((width + length) / 2), m_place.bottom() - inset - 18,
                         length, 18);
        const double beside = ((width - length) / 2) + 20;
        const QColor ink = prepareForText(bar.adjusted(-beside, -1.45 * figure::labelSize, beside, 20));
        m_drawing->marks.emplace_back(Drawing::Box{bar, ink});
        m_drawing->marks.emplace_back(Drawing::Text{{bar.center().x(), bar.top() - 30},
                                                    Qt::AlignHCenter | Qt::AlignBottom,
                                                    scale->text,
                                                    ink,
                                                    figure::labelSize});
    }

    void drawMeasurement(const Item& item, const Measurement& measurement,
                         const std::vector<QPolygonF>& outlines) const {
        QRectF bounds;
        for (const QPen& pen : {figurePen(QColor(0, 0, 0, 150), 17), figurePen(measurementColour, 9)})
            for (const QPolygonF& outline : outlines) {
                drawLine(outline, pen);
                bounds |= m_toPage.mapRect(outline.boundingRect()).adjusted(-1, -1, 1, 1);
            }
        if (bounds.intersects(m_place))
            drawLabel({bounds.center().x(), bounds.bottom() + figure::labelSize},
                      measurement.isRegion() ? qt(measurement.name) : sizeText(item, measurement),
                      measurementColour);
    }

private:
    /// The brightness at 8 × 4 places in a part of the page, in rising order.
    std::vector<int> greysUnder(const QRectF& box) const {
        const QImage under = m_image.copy(m_toPage.inverted().mapRect(box).toAlignedRect() & m_image.rect())
                                 .scaled(8, 4, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        std::vector<int> greys(32, 255 - qGray(m_style->ink().rgb()));
        for (int y = 0; y < under.height(); ++y)
            for (int x = 0; x < under.width(); ++x)
                if (const QColor colour = under.pixelColor(x, y); colour.alpha() >= 128)
                    greys[(y * under.width()) + x] = qGray(colour.rgb());
        std::ranges::sort(greys);
        return greys;
    }

    Drawing* m_drawing;
    const FigureStyle* m_style;
    QRectF m_place;
    QImage m_image;
    QTransform m_toPage;
};

/// Draws the contours of a slice at the ticks of its colour bar, and returns their levels.
std::vector<double> drawContours(const PanelPainter& painter, const Item& item, const PaneRequest& request,
                                 Engine& engine, const Task& task) {
    const Tile& tile = request.tiles.front();
    Patch patch = request.canvases.front().patches.front();
    Slice& slice = patch.slice;
    // Samples are a third of a texel apart, but no closer than is worth printing.
    const double apart = std::max(std::min(tile.texelSize().width(), tile.texelSize().height()) / 3,
                                  5 / painter.toPage().m11());
    const QSize size = (QSizeF(slice.width, slice.height) / apart).toSize().expandedTo({2, 2});
    const QSizeF step(1.0 * slice.width / size.width(), 1.0 * slice.height / size.height());
    slice.right = slice.right * static_cast<float>(step.width());
    slice.down = slice.down * static_cast<float>(step.height());
    std::tie(slice.width, slice.height, slice.lanes) = std::tuple(size.width(), size.height(), 1);
    slice.sampler.interpolation = Interpolation::Linear;
    const std::vector<float> values = engine.call(
        [&](DeviceContext& context, const Task& running) { return valuesOf(patch, context, running); }, task);
    const QTransform toPixels = QTransform::fromTranslate(0.5, 0.5) *
                                QTransform::fromScale(step.width(), step.height()) *
                                QTransform::fromTranslate(patch.place.x, patch.place.y);
    const ToneMapping& tone = item.view.tone();
    std::vector<double> levels = ticksOf({tone}, painter.place().height()).values;
    for (const double level : levels) {
        QPen pen = figurePen(contourColourOf(tone, level), 4.5);
        if (level < 0 && tone.range.high > 0) pen.setStyle(Qt::DashLine);
        for (const QPolygonF& line : contoursOf(values, size, level))
            painter.drawLine(toPixels.map(line), pen);
    }
    return levels;
}

void drawOverSlice(const PanelPainter& painter, const Item& item, const Tile& tile,
                   const FigureStyle& style) {
    const QRectF& place = painter.place();
    if (item.view.comparing.isSplit()) {
        const double x = item.view.comparing.wipe * painter.toPage().inverted().map(place.topRight()).x();
        painter.drawLine(QList{QPointF(x, 0), QPointF(x, tile.clip.height())}, figurePen(Qt::white, 9));
    }
    if (style.has(FigurePart::Crosshair))
        for (const auto& [axis, line] : crosshairLines(item, tile))
            painter.drawLine({{line.p1(), line.p2()}}, figurePen(axisColours.at(axis), figure::lineWidth));
    for (const Measurement& measurement : item.work.measurements)
        if (const QPolygonF outline = MeasurementOutline(item, measurement, tile).outline;
            style.has(FigurePart::Measurements) && !outline.isEmpty())
            painter.drawMeasurement(item, measurement, {outline});
    if (style.has(FigurePart::ScaleBar)) painter.drawScaleBar(scaleBarOf(item, tile, painter.roomForScale()));
    if (!style.has(FigurePart::Orientation)) return;
    for (const auto& [letter, side] : orientationLettersOf(item, tile)) {
        const auto way = [&, side = side](Qt::AlignmentFlag low, Qt::AlignmentFlag high) {
            return (side.testFlag(high) ? 1 : 0) - (side.testFlag(low) ? 1 : 0);
        };
        painter.drawLabel(
            place.center() +
                QPointF(way(Qt::AlignLeft, Qt::AlignRight) * ((place.width() / 2) - inset),
                        way(Qt::AlignTop, Qt::AlignBottom) * ((place.height() / 2) - inset - 10)),
            letter);
    }
}

void drawTriad(Drawing& drawing, const PanelPainter& painter, const Geometry& geometry,
               const VolumeLayout& layout) {
    constexpr double arm = 125;
    constexpr double reach = arm + 50;
    const QPointF centre = painter.place().bottomLeft() + QPointF(reach + 40, -reach - 40);
    const QColor ink = painter.inkOver({centre - QPointF(arm, arm), QSizeF(2 * arm, 2 * arm)});
    for (int axis = 0; axis < 3; ++axis) {
        const Real3 direction = layout.directionOf(axis);
        const QPointF way(direction.x, direction.y);
        const double seen = std::hypot(way.x(), way.y());
        if (seen < 0.15) continue;
        drawArrow(drawing, {centre, centre + (way * arm)}, ink);
        const char letter = geometry.oriented ? anatomicalLetter(geometry.direction[axis]) : "xyz"[axis];
        drawing.marks.emplace_back(Drawing::Text{centre + (way * (arm + ((reach - arm) / seen))),
                                                 Qt::AlignCenter, QString(letter), ink, figure::labelSize});
    }
}

void drawOverVolume(Drawing& drawing, const PanelPainter& painter, const Shot& shot,
                    const FigureStyle& style) {
    const Item& item = shot.item;
    const VolumeLayout layout(item, shot.size);
    for (const Measurement& measurement :
         style.has(FigurePart::Measurements) ? item.work.measurements : Measurements()) {
        std::vector<QPolygonF> lines;
        for (const auto& [from, to] : strokesOf(item, measurement))
            lines.push_back({layout.pixelOf(from), layout.pixelOf(to)});
        painter.drawMeasurement(item, measurement, lines);
    }
    const QPointF crosshair = layout.pixelOf(item.fractionOf(item.pinned().position));
    for (const QPointF& arm : {QPointF(5, 0), QPointF(0, 5)})
        if (style.has(FigurePart::Crosshair))
            painter.drawLine({{crosshair - (arm * shot.pixelRatio), crosshair + (arm * shot.pixelRatio)}},
                             figurePen(axisColours.front(), 9));
    if (style.has(FigurePart::Orientation)) drawTriad(drawing, painter, item.dataset->geometry, layout);
    // With perspective, no one length holds for the whole view.
    if (!style.has(FigurePart::ScaleBar) || item.view.framing.orbit.isPerspective) return;
    const Real3 right = layout.toEye().inverted().step({1, 0, 0});
    const double pixels = QLineF(layout.pixelOf({}), layout.pixelOf(right)).length();
    painter.drawScaleBar(
        scaleBarOf(item, 0, lengthOf(worldOf(*item.dataset).step(right)) / pixels, painter.roomForScale()));
}

}  // namespace

void drawArrow(Drawing& drawing, const QLineF& shaft, const QColor& colour) {
    // The window's arrows count in pixels, each of which is about so many units.
    constexpr double pixel = 6;
    QList<QLineF> lines;
    addArrow(lines, {shaft.p1() / pixel, shaft.p2() / pixel});
    drawing.marks.emplace_back(
        Drawing::Line{{{shaft.p1(), shaft.p2(), lines[1].p2() * pixel, shaft.p2(), lines[2].p2() * pixel}},
                      QPen(colour, figure::lineWidth, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin)});
}

PanelKeys drawPanel(Drawing& drawing, const Panel& panel, const FigureStyle& style, Engine& engine,
                    const Task& task) {
    const QSize pixels =
        (panel.place.size() * (style.pixelsPerInch / unitsPerInch)).toSize().expandedTo({2, 1});
    const auto [shot, part] = panel.shotOf(pixels, style);
    const Picture picture = pictureOf(engine, shot, task);
    const PanelPainter painter(drawing, panel, style, picture.finished({}), part);
    PanelKeys keys;
    if (!picture.frame()) drawOverVolume(drawing, painter, shot, style);
    if (!picture.frame() || picture.frame()->request.tiles.empty() ||
        shot.item.view.framing.arrangement != Arrangement::Single)
        return keys;
    const PaneRequest& request = picture.frame()->request;
    const Item base = Scene(shot.item).base;
    if (style.has(FigurePart::Contours) && base.usesColourMap())
        keys.levels = drawContours(painter, base, request, engine, task);
    for (const QLineF& arrow : arrowsOf(shot.item, *picture.frame())) {
        const QLineF shaft = painter.toPage().map(arrow);
        if (!panel.place.contains(shaft.p1()) || !panel.place.contains(shaft.p2())) continue;
        drawArrow(drawing, shaft,
                  painter.inkOver(QRectF(shaft.p1(), shaft.p2()).normalized().adjusted(-9, -9, 9, 9)));
        if (keys.arrow) continue;
        const ScaleBar key = arrowKeyOf(shot.item, request);
        keys.arrow = {key.pixels * painter.toPage().m11(), key.text};
    }
    drawOverSlice(painter, shot.item, request.tiles.front(), style);
    return keys;
}

}  // namespace texelscope
