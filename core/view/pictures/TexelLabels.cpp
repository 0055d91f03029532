#include "core/view/pictures/TexelLabels.h"

#include <QPainter>

#include "core/view/Wording.h"
#include "core/view/looks/ColourImages.h"
#include "core/view/looks/Theme.h"

namespace texelscope {
namespace {

QFont labelFont() {
    QFont font = numberFont();
    font.setPointSizeF(font.pointSizeF() * 0.85);
    return font;
}

void paintGrid(QPainter& painter, const Tile& tile) {
    constexpr double smallestTexel = 24;
    const double ratio = painter.device()->devicePixelRatio();
    const Region visible = tile.visibleTexels();
    if (std::min(tile.smallestTexel().width(), tile.smallestTexel().height()) < smallestTexel * ratio ||
        visible.empty())
        return;
    painter.setPen(QPen(QColor(128, 128, 128, 90), 0));
    for (const int axis : {tile.axes.across, tile.axes.down})
        for (const Region& strip : splitAlong(visible, axis, 1)) {
            const QRectF rect = rectOf(tile, strip, ratio);
            painter.drawLine(rect.topLeft(), axis == tile.axes.across ? rect.bottomLeft() : rect.topRight());
        }
}

/// Whether a texel looks bright. This approximates its colouring closely enough to choose between black and
/// white letters.
bool isBright(const std::vector<double>& values, const PaneRequest& request, const ToneMapping& tone,
              const QImage& colours) {
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) return true;
    const auto level = [&, curve = tone.curve()](double value) {
        return static_cast<int>(255 *
                                curve(std::clamp((value - tone.range.low) / tone.range.width(), 0.0, 1.0)));
    };
    if (request.isBlended) return level(std::ranges::max(values)) > 160;
    if (values.size() == 1 || request.showsError)
        return qGray(colours.pixel(
                   level(std::ranges::max(values, {}, [](double value) { return std::abs(value); })), 0)) >
               128;
    const bool isSeeThrough = std::ssize(values) > request.colours && values.back() < tone.range.high / 2;
    const int green = level(values[request.colours > 1 ? 1 : 0]);
    return !isSeeThrough && qGray(level(values[0]), green,
                                  request.colours == 2 ? 0 : level(values[request.colours - 1])) > 128;
}

void paintValues(QPainter& painter, const Tile& tile, const TileLabels& labels, const PaneRequest& request,
                 const ToneMapping& tone) {
    const double ratio = painter.device()->devicePixelRatio();
    const QImage colours = colourMapImage(tone.colourMap);
    const auto letters = static_cast<int>(((tile.smallestTexel().width() / ratio) - 4) /
                                          QFontMetricsF(labelFont()).horizontalAdvance('0'));
    for (std::size_t index = 0; const Region& texel : splitIntoSlabs(tile.visibleTexels(), 1)) {
        QStringList lines;
        std::vector<double> values;
        for (const std::vector<Number>& channel : labels) {
            const QString exact = qt(toText(channel[index]));
            values.push_back(toDouble(channel[index]));
            lines << (exact.size() <= letters ? exact
                                              : qt(toRoundedText(values.back(), std::max(letters - 6, 3))));
        }
        // An error that all channels share, as FLIP's is, stands once.
        if (request.showsError && lines.count(lines.front()) == lines.size()) lines.resize(1);
        painter.setPen(isBright(values, request, tone, colours) ? Qt::black : Qt::white);
        painter.drawText(rectOf(tile, texel, ratio), Qt::AlignCenter | Qt::TextDontClip, lines.join('\n'));
        ++index;
    }
}

}  // namespace

void paintWithin(QPainter& painter, const Tile& tile) {
    const double ratio = painter.device()->devicePixelRatio();
    painter.resetTransform();
    painter.setClipRect(QRectF(QPointF(tile.clip.topLeft()) / ratio, QSizeF(tile.clip.size()) / ratio));
    painter.setTransform({1, tile.skew, 0, 1, 0, tile.shear().dy() / ratio});
}

QRectF rectOf(const Tile& tile, const Region& texels, double pixelRatio) {
    const auto pointAt = [&](const Index3& corner) {
        return tile.shear().inverted().map(tile.pixelAt(corner.as<double>())) / pixelRatio;
    };
    return QRectF(pointAt(texels.begin), pointAt(texels.end)).normalized();
}

QSizeF roomForLabels(const Item& item) {
    const ScalarType type = item.image().described().valueType();
    const int letters = isFloat(type) ? 9 : std::min((2 * bytesOf(type)) + 2, 10);
    const QFontMetricsF metrics(labelFont());
    return {std::max((letters * metrics.horizontalAdvance('0')) + 6, 40.0),
            std::max((static_cast<double>(item.shownChannels().size()) * metrics.height()) + 8, 30.0)};
}

void paintTexels(QPainter& painter, const ToneMapping& tone, const PaneFrame& frame) {
    painter.setFont(labelFont());
    for (std::size_t index = 0; const Tile& tile : frame.request.tiles) {
        paintWithin(painter, tile);
        const TileLabels& labels = frame.labels[index++];
        // A grid would hide the seams of a tiled picture.
        if (!tile.rotation && (!tile.beyondEdges || !labels.empty())) paintGrid(painter, tile);
        if (!labels.empty()) paintValues(painter, tile, labels, frame.request, tone);
    }
    painter.resetTransform();
    painter.setClipping(false);
}

}  // namespace texelscope
