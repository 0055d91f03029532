#include "core/view/pictures/CurvePainting.h"

#include "core/view/Wording.h"
#include "core/view/figures/Ticks.h"
#include "core/view/looks/Theme.h"

namespace texelscope {
namespace {

/// Converts indices and values to logical pixels.
struct CurveAxes {
    double xOf(double position) const { return tile->pixelAt({position, 0.5, 0.5}).x() / ratio; }
    double yOf(double value) const {
        const double place =
            tone.isLogarithmic && value <= 0 ? -1 : std::clamp(tone.placeOf(value), -1.0, 2.0);
        return area.bottom() - (place * area.height());
    }

    const Tile* tile;
    ToneMapping tone;
    QRectF area;
    double ratio;
};

/// Paints the grid, and returns its labels with their boxes, which belong on top of the curves.
std::vector<std::pair<QRectF, QString>> paintGrid(PanePainter& painter, const CurveAxes& axes) {
    const QRectF& area = axes.area;
    std::vector<std::pair<QRectF, QString>> labels;
    const auto paintTick = [&](const QLineF& line, const QRectF& room, Qt::Alignment alignment,
                               const QString& text) {
        painter.setPen(QPen(theme().line, 0));
        painter.drawLine(line);
        labels.emplace_back(painter.textBox(room, alignment, text), text);
    };
    const Ticks values = Ticks::of(axes.tone, qRound(area.height() / 50));
    for (qsizetype index = 0; const double value : values.values) {
        const double y = axes.yOf(value);
        paintTick({area.left(), y, area.right(), y}, {area.left(), y - 21, area.width(), 20},
                  Qt::AlignLeft | Qt::AlignBottom, (values.labels[index++] + ' ' + values.factor).trimmed());
    }
    const Region visible = axes.tile->visibleTexels();
    const Ticks indices =
        Ticks::within({static_cast<double>(visible.begin.x),
                       static_cast<double>(std::max(visible.end.x - 1, visible.begin.x + 1))},
                      qRound(area.width() / 90), Ticks::Measure::Whole);
    for (const double index : indices.values) {
        const double x = axes.xOf(index + 0.5);
        paintTick({x, area.top(), x, area.bottom()}, {x - 50, area.bottom() + 4, 100, 20},
                  Qt::AlignHCenter | Qt::AlignTop, QString::number(index, 'f', 0));
    }
    return labels;
}

void paintCurve(PanePainter& painter, const CurveAxes& axes, const Curve& curve, const QColor& colour,
                bool marksNan) {
    const bool hasDots = axes.tile->texelSize().width() > 8 * axes.ratio;
    QList<QLineF> lines;
    QPolygonF dots;
    QList<QLineF> gaps;
    std::optional<QPointF> last;
    for (const auto& [middle, values, hasNan] : curve.stretches) {
        const double x = axes.xOf(middle);
        if (hasNan && marksNan) gaps << QLineF(x, axes.area.bottom() - 8, x, axes.area.bottom());
        if (std::isnan(values.low)) {
            last.reset();
            continue;
        }
        QLineF span(x, axes.yOf(values.low), x, axes.yOf(values.high));
        if (last && std::abs(span.y2() - last->y()) < std::abs(span.y1() - last->y()))
            span = {span.p2(), span.p1()};
        if (last) lines << QLineF(*last, span.p1());
        if (values.width() > 0) lines << span;
        if (hasDots || !last) dots << span.p1();
        last = span.p2();
    }
    painter.setPen(QPen(colour, lines.size() > 1000 ? 0 : 1.5, Qt::SolidLine, Qt::RoundCap));
    painter.drawLines(lines);
    painter.setPen(QPen(colour, hasDots ? 5 : 2, Qt::SolidLine, Qt::RoundCap));
    painter.drawPoints(dots);
    painter.setPen(QPen(nanColour, 2));
    painter.drawLines(gaps);
}

}  // namespace

void paintCurves(PanePainter& painter, const Item& item, const PaneFrame& frame) {
    const Tile& tile = frame.request.tiles.front();
    CurveAxes axes{&tile, item.view.tone(), painter.inner().adjusted(0, 44, 0, -20), painter.ratio()};
    // Channels that have ranges of their own share the axis.
    ValueRange& range = axes.tone.range;
    for (const ChannelLook& look : item.view.looks)
        range = {std::min(range.low, look.range.low), std::max(range.high, look.range.high)};
    axes.tone.confine();
    painter.fillRect(painter.logical(tile.clip), theme().canvas);
    painter.setFont(smallFont());
    const auto labels = paintGrid(painter, axes);

    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(axes.area.adjusted(-8, -4, 8, 4));
    const double pinned = axes.xOf(static_cast<double>(item.view.framing.crosshair.x) + 0.5);
    painter.setPen(QPen(theme().faint, 1, Qt::DashLine));
    painter.drawLine(QLineF(pinned, axes.area.top(), pinned, axes.area.bottom()));
    const auto colourOf = [&](std::size_t channel) {
        constexpr std::array<Argb, 8> colours{0x5fa5ff, 0xff9f45, 0x4fc97a, 0xf06e64,
                                              0xb48cf0, 0x3cc8d0, 0xe6c84b, 0xf08cc3};
        return QColor(colours.at(channel));
    };
    for (std::size_t channel = 0; channel < frame.curves.size(); ++channel)
        paintCurve(painter, axes, frame.curves[channel], colourOf(channel), item.view.marks.nan);
    painter.setClipping(false);
    for (const auto& [box, text] : labels) painter.paintText(box, text, theme().quiet);

    QRectF room = painter.inner();
    const std::vector<std::string>& names = frame.request.curve.value().described().channelNames;
    for (std::size_t channel = frame.curves.size(); frame.curves.size() > 1 && channel-- > 0;)
        room.setRight(
            painter
                .paintCaption(room, Qt::AlignRight | Qt::AlignTop, qt(names.at(channel)), colourOf(channel))
                .left() -
            20);
}

}  // namespace texelscope
