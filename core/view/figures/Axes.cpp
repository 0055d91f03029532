#include "core/view/figures/Axes.h"
#include "core/base/Text.h"
#include "core/scene/items/Space.h"
#include "core/view/Wording.h"
#include "core/view/figures/FigureStyle.h"
#include "core/view/looks/ColourImages.h"
#include <QFontMetricsF>
#include <QObject>
#include <QRegularExpression>

namespace texelscope {
namespace {

constexpr double colourBarWidth = 95;
/// From a pane's edge to the labels of its ticks.
constexpr double labelDistance = figure::tickLength + 25;

/// How positions along one of an item's index axes are told.
struct Coordinate {
    Coordinate(const Item& item, int axis) {
        const Geometry& geometry = item.dataset->geometry;
        const SharedCoordinates& listed = item.dataset->coordinates.at(axis);
        countsTexels = geometry.spacingAssumed && !listed;
        worldAxis = countsTexels ? axis : dominantAxis(geometry.direction[axis]);
        isAligned = countsTexels || std::abs(geometry.direction[axis][worldAxis]) > 0.9999;
        const bool isNamed = listed && !listed->name.empty() && !geometry.oriented;
        name = isNamed ? qt(listed->name) : QString("xyz"[worldAxis]);
        unit = countsTexels ? "" : unitText(listed && !geometry.oriented ? listed->unit : geometry.unit);
        if (countsTexels) measure = Ticks::Measure::Whole;
        if (!unit.startsWith("degree", Qt::CaseInsensitive) || worldAxis == 2) return;
        const QString way = unit.section(QRegularExpression("(?i)degrees?[_ ]?"), 1).toLower();
        const bool isNorth = way.isEmpty() ? worldAxis == 1 : way.startsWith('n');
        measure = isNorth ? Ticks::Measure::Latitude : Ticks::Measure::Longitude;
        name = isNorth ? QObject::tr("Latitude") : QObject::tr("Longitude");
        unit.clear();
    }

    double valueAt(const Item& item, const Tile& tile, const Real3& even) const {
        return countsTexels ? even[worldAxis] - 0.5
                            : worldOf(*item.dataset)(even / tile.size.as<double>())[worldAxis];
    }

    QString name;
    QString unit;
    int worldAxis;
    bool countsTexels;
    /// Whether the axis runs along one of the world's.
    bool isAligned;
    Ticks::Measure measure = Ticks::Measure::Real;
};

double widestOf(const Ticks& ticks) {
    double widest = 0;
    for (const QString& label : ticks.labels)
        widest = std::max(widest, Drawing::widthOf(label, figure::labelSize));
    return widest;
}

QString captionOf(const QString& label, const Ticks& ticks) {
    return (label + ' ' + ticks.factor).trimmed();
}

/// The size at which a caption fits into a length, and the caption, shortened if even small letters are too
/// large.
std::pair<int, QString> fitted(const QString& caption, double length) {
    const int size = std::clamp(
        static_cast<int>(figure::labelSize * length / (Drawing::widthOf(caption, figure::labelSize) + 1)), 55,
        figure::labelSize);
    return {size, QFontMetricsF(Drawing::fontOf(size)).elidedText(caption, Qt::ElideMiddle, length + 10)};
}

}  // namespace

Axis::Axis(const Item& item, const Tile& tile, const QRectF& part, Qt::Orientation way) : orientation(way) {
    const bool isAcross = orientation == Qt::Horizontal;
    const Coordinate coordinate(item, isAcross ? tile.axes.across : tile.axes.down);
    const Real3 start = tile.evenAt(part.bottomLeft());
    const Real3 end = tile.evenAt(isAcross ? part.bottomRight() : part.topLeft());
    if (coordinate.isAligned && !tile.rotation && tile.skew == 0) {
        label = coordinate.name;
        from = coordinate.valueAt(item, tile, start);
        to = coordinate.valueAt(item, tile, end);
        measure = coordinate.measure;
    } else {
        label = QObject::tr("Distance");
        to = lengthOf(worldOf(*item.dataset).step((end - start) / tile.size.as<double>()));
    }
    if (!coordinate.unit.isEmpty()) label += " (" + coordinate.unit + ')';
}

Ticks Axis::ticksFor(double length) const {
    const ValueRange range{std::min(from, to), std::max(from, to)};
    const double spacing =
        orientation == Qt::Horizontal ? widestOf(Ticks::within(range, 8, measure)) + 130 : 165;
    return Ticks::within(range, std::min(static_cast<int>(length / spacing), 9), measure);
}

double Axis::roomFor(double length) const {
    const double labels =
        orientation == Qt::Horizontal ? 0.75 * figure::labelSize : widestOf(ticksFor(length));
    return labelDistance + labels + (1.5 * figure::gap) + figure::labelSize;
}

double Axis::overhangFor(double length) const {
    const Ticks ticks = ticksFor(length);
    double overhang = 0;
    for (qsizetype index = 0; const double value : ticks.values)
        overhang = std::max(overhang, (Drawing::widthOf(ticks.labels[index++], figure::labelSize) / 2) -
                                          (length * (to - value) / (to - from)));
    return overhang;
}

void Axis::draw(Drawing& drawing, const QRectF& pane, const QColor& ink) const {
    const bool isAcross = orientation == Qt::Horizontal;
    const QLineF side(pane.bottomLeft(), isAcross ? pane.bottomRight() : pane.topLeft());
    const QPointF outwards = isAcross ? QPointF(0, 1) : QPointF(-1, 0);
    const Ticks ticks = ticksFor(side.length());
    for (qsizetype index = 0; const double value : ticks.values) {
        const QPointF foot = side.pointAt((value - from) / (to - from));
        drawing.marks.emplace_back(Drawing::Line{QList{foot, foot + (outwards * figure::tickLength)},
                                                 figurePen(ink, figure::lineWidth)});
        drawing.marks.emplace_back(
            Drawing::Text{foot + (outwards * labelDistance),
                          isAcross ? Qt::AlignHCenter | Qt::AlignTop : Qt::AlignRight | Qt::AlignVCenter,
                          ticks.labels[index++], ink, figure::labelSize});
    }
    const auto [size, caption] = fitted(captionOf(label, ticks), side.length());
    drawing.marks.emplace_back(
        Drawing::Text{side.center() + (outwards * (roomFor(side.length()) - (0.6 * figure::labelSize))),
                      Qt::AlignCenter, caption, ink, size, !isAcross});
}

QString positionTextOf(const Item& item, const Tile& tile) {
    const Coordinate coordinate(item, tile.axes.normal);
    if (!coordinate.isAligned) return QObject::tr("slice %1").arg(tile.index);
    const double value = coordinate.valueAt(item, tile, {tile.depth, tile.depth, tile.depth});
    const QString number = qt(toRoundedText(std::round(value * 1e9) / 1e9, 5)).replace('-', u'−');
    return QString("%1 = %2%3")
        .arg(coordinate.name, number,
             coordinate.measure >= Ticks::Measure::Longitude ? "°" : ' ' + coordinate.unit)
        .trimmed();
}

Ticks ticksOf(const ColourBar& bar, double height) {
    return Ticks::of(bar.tone, std::min(static_cast<int>(height / 170), 9));
}

double widthOf(const ColourBar& bar, double height) {
    const Ticks ticks = ticksOf(bar, height);
    return colourBarWidth + labelDistance + widestOf(ticks) +
           (captionOf(bar.label, ticks).isEmpty() ? 0 : (1.3 * figure::gap) + figure::labelSize);
}

void drawColourBar(Drawing& drawing, const ColourBar& bar, const QPointF& corner, double height,
                   const QColor& ink, std::span<const double> levels) {
    const QRectF box(corner, QSizeF(colourBarWidth, height));
    const auto heightOf = [&](double value) { return box.bottom() - (height * bar.tone.placeOf(value)); };
    // Readers of PDF fade a picture of one column at its sides.
    drawing.marks.emplace_back(
        Drawing::Raster{box, colourBarImage(bar.tone).transformed(QTransform().rotate(-90)).scaled(16, 256)});
    for (const double level : levels)
        drawing.marks.emplace_back(
            Drawing::Line{QList{QPointF(box.left(), heightOf(level)), QPointF(box.right(), heightOf(level))},
                          figurePen(contourColourOf(bar.tone, level), figure::lineWidth)});
    drawFrame(drawing, box, ink);
    const Ticks ticks = ticksOf(bar, height);
    for (qsizetype index = 0; const double value : ticks.values) {
        const QPointF foot(box.right(), heightOf(value));
        drawing.marks.emplace_back(Drawing::Line{QList{foot, foot + QPointF(figure::tickLength, 0)},
                                                 figurePen(ink, figure::lineWidth)});
        drawing.marks.emplace_back(Drawing::Text{foot + QPointF(labelDistance, 0),
                                                 Qt::AlignLeft | Qt::AlignVCenter, ticks.labels[index++], ink,
                                                 figure::labelSize});
    }
    const auto [size, caption] = fitted(captionOf(bar.label, ticks), height);
    if (!caption.isEmpty())
        drawing.marks.emplace_back(
            Drawing::Text{{box.left() + widthOf(bar, height) - (0.6 * figure::labelSize), box.center().y()},
                          Qt::AlignCenter,
                          caption,
                          ink,
                          size,
                          true});
}

QPen figurePen(const QColor& colour, double width) {
    return {colour, width, Qt::SolidLine, Qt::SquareCap, Qt::RoundJoin};
}

void drawFrame(Drawing& drawing, const QRectF& box, const QColor& ink) {
    drawing.marks.emplace_back(Drawing::Line{QPolygonF(box), figurePen(ink, figure::lineWidth)});
}

QColor contourColourOf(const ToneMapping& tone, double level) {
    const QRgb under = colourBarImage(tone).pixel(std::clamp(qRound(255 * tone.placeOf(level)), 0, 255), 0);
    return qGray(under) > 100 ? QColor(0, 0, 0, 190) : QColor(255, 255, 255, 210);
}

}  // namespace texelscope
