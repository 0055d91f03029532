#include "ui/views/Annotations.h"

#include "core/engine/Description.h"
#include "ui/style/ColourMaps.h"
#include "ui/style/Theme.h"
#include "ui/style/Wording.h"

#include <QPainter>

namespace texelscope {
namespace {

constexpr double annotationMargin = 8;

QFont labelFont() {
    QFont font = numberFont();
    font.setPointSizeF(font.pointSizeF() * 0.85);
    return font;
}

class AnnotationPainter {
public:
    AnnotationPainter(QWidget& widget, const Item& item, const PaneFrame& frame)
        : m_painter(&widget), m_item(item), m_frame(frame), m_mapping(frame.request.mapping),
          m_axes(m_mapping.axes()), m_ratio(widget.devicePixelRatio()), m_bounds(widget.rect()),
          m_inner(
              m_bounds.adjusted(annotationMargin, annotationMargin, -annotationMargin, -annotationMargin)) {}

    void paint() {
        paintGrid();
        paintLabels();
        paintCrosshair();
        m_painter.setRenderHint(QPainter::Antialiasing);
        m_painter.setFont(smallFont());
        paintTitle();
        if (m_item.dataset->geometry.oriented) paintLetters();
        paintScaleBar();
        if (m_frame.request.channels.size() == 1) paintColourBar();
    }

private:
    QPointF pointAt(const Index3& corner) const { return m_mapping.pixelAt(corner.as<double>()) / m_ratio; }
    QRectF rectOf(const Region& region) const {
        return QRectF(pointAt(region.begin), pointAt(region.end)).normalized();
    }
    QSizeF texelSize() const { return m_mapping.texelSize() / m_ratio; }
    QRectF textBox(const QRectF& within, Qt::Alignment alignment, const QString& text) const {
        return QFontMetricsF(m_painter.font()).boundingRect(within, static_cast<int>(alignment), text);
    }

    /// A plate in the background's colour: unseen beside the image, and keeping text legible over it.
    void paintPlate(const QRectF& content) {
        QColor plate = theme().canvas;
        plate.setAlphaF(0.78F);
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(plate);
        m_painter.drawRoundedRect(content.adjusted(-4, -2, 4, 2), 3, 3);
    }

    void paintText(const QRectF& box, const QString& text, const QColor& colour) {
        m_painter.setPen(colour);
        m_painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
    }

    void paintGrid() {
        constexpr double smallestTexel = 24;
        if (std::min(texelSize().width(), texelSize().height()) < smallestTexel) return;
        m_painter.setPen(QPen(QColor(128, 128, 128, 90), 0));
        for (const int axis : {m_axes.across, m_axes.down})
            for (const Region& strip : splitAlong(m_mapping.visibleTexels(), axis, 1)) {
                const QRectF rect = rectOf(strip);
                m_painter.drawLine(rect.topLeft(),
                                   axis == m_axes.across ? rect.bottomLeft() : rect.topRight());
            }
    }

    void paintLabels() {
        if (m_frame.labels.empty()) return;
        m_painter.setFont(labelFont());
        const QImage colours = colourMapImage(m_item.view.colourMap);
        const int letters =
            static_cast<int>((texelSize().width() - 4) / QFontMetricsF(labelFont()).horizontalAdvance('0'));
        for (std::size_t index = 0; const Region& texel : splitIntoSlabs(m_mapping.visibleTexels(), 1)) {
            QStringList lines;
            for (const std::vector<Number>& channel : m_frame.labels) {
                const QString exact = qt(toText(channel[index]));
                lines << (exact.size() <= letters
                              ? exact
                              : qt(toRoundedText(toDouble(channel[index]), std::max(letters - 6, 3))));
            }
            paintText(rectOf(texel), lines.join('\n'), isBright(index++, colours) ? Qt::black : Qt::white);
        }
    }

    bool isBright(std::size_t texel, const QImage& colours) const {
        const auto level = [&](std::size_t channel) {
            const double value = toDouble(m_frame.labels[m_frame.labels.size() > 2 ? channel : 0][texel]);
            const double share =
                std::isfinite(value) ? (value - m_item.view.range.low) / m_item.view.range.width() : 1;
            return static_cast<int>(255 * std::pow(std::clamp(share, 0.0, 1.0), 1 / m_item.view.gamma));
        };
        if (!std::isfinite(toDouble(m_frame.labels[0][texel]))) return true;
        return qGray(m_frame.labels.size() == 1 ? colours.pixel(level(0), 0)
                                                : qRgb(level(0), level(1), level(2))) > 128;
    }

    void paintCrosshair() {
        const QRectF texel = rectOf(Region::texel(m_item.view.framing.crosshair));
        const bool large = texel.width() >= 8 && texel.height() >= 8;
        m_painter.setBrush(Qt::NoBrush);
        m_painter.setPen(QPen(theme().warning, 1));
        if (large) m_painter.drawRect(texel);
        if (!m_item.isVolume()) return;

        // Each line is another pane's slice, seen edge on, and has that pane's colour.
        const QPointF centre = texel.center();
        const QRectF gap = large ? texel : QRectF(centre - QPointF(7, 7), QSizeF(14, 14));
        const QRectF image = rectOf(Region::whole(m_item.size())).intersected(m_bounds).united(gap);
        const auto setPenOf = [this](int axis) {
            QColor colour = axisColours.at(axis);
            colour.setAlphaF(0.7F);
            m_painter.setPen(QPen(colour, 1));
        };
        setPenOf(m_axes.across);
        m_painter.drawLines({QLineF(centre.x(), image.top(), centre.x(), gap.top()),
                             QLineF(centre.x(), gap.bottom(), centre.x(), image.bottom())});
        setPenOf(m_axes.down);
        m_painter.drawLines({QLineF(image.left(), centre.y(), gap.left(), centre.y()),
                             QLineF(gap.right(), centre.y(), image.right(), centre.y())});
    }

    void paintTitle() {
        QStringList parts;
        if (m_item.isVolume()) {
            const std::array names{Annotations::tr("Sagittal"), Annotations::tr("Coronal"),
                                   Annotations::tr("Axial")};
            if (m_item.dataset->geometry.oriented) parts << names.at(m_axes.worldNormal);
            parts << QString("%1 %2").arg("xyz"[m_axes.normal]).arg(m_mapping.index());
        } else {
            parts << QString("%1%").arg(textWithin(100 * m_mapping.texelSize().width(), 1000));
        }
        if (m_frame.request.channels.size() == 1 && m_item.dataset->layout.image.channels > 1)
            parts << Annotations::tr("channel %1")
                         .arg(qt(m_item.dataset->channelNames.at(m_frame.request.channels.front())));
        if (m_item.view.showsOriginal && !m_item.enabledSteps().empty()) parts << Annotations::tr("original");

        const QString title = parts.join(" · ");
        const double dot = m_item.isVolume() ? 12 : 0;
        const QRectF box = textBox(m_inner.adjusted(dot, 0, 0, 0), Qt::AlignLeft | Qt::AlignTop, title);
        paintPlate(box.adjusted(-dot, 0, 0, 0));
        m_painter.setBrush(axisColours.at(m_axes.normal));
        if (m_item.isVolume())
            m_painter.drawEllipse(QPointF(m_inner.left() + 3.5, box.center().y()), 3.5, 3.5);
        paintText(box, title, theme().text);
    }

    void paintLetters() {
        const Real3 right = m_item.dataset->geometry.direction[m_axes.across] * m_axes.acrossSign;
        const Real3 down = m_item.dataset->geometry.direction[m_axes.down] * m_axes.downSign;
        for (const auto& [direction, side] : {std::pair(right, Qt::AlignRight | Qt::AlignVCenter),
                                              {right * -1, Qt::AlignLeft | Qt::AlignVCenter},
                                              {down, Qt::AlignBottom | Qt::AlignHCenter},
                                              {down * -1, Qt::AlignTop | Qt::AlignHCenter}}) {
            const QString letter(anatomicalLetter(direction));
            const QRectF box = textBox(m_inner, side, letter);
            paintPlate(box);
            paintText(box, letter, theme().text);
        }
    }

    void paintScaleBar() {
        const Geometry& geometry = m_item.dataset->geometry;
        const double unitsPerPixel = geometry.spacing[m_axes.across] / texelSize().width();
        const double longest = unitsPerPixel * std::min(110.0, m_inner.width() / 3);
        const double decade = std::pow(10, std::floor(std::log10(longest)));
        double length = decade;
        for (const double multiple : {2, 5})
            if (decade * multiple <= longest) length = decade * multiple;
        if (geometry.spacingAssumed && length < 1) return;

        const QString texels = length == 1 ? Annotations::tr("texel") : Annotations::tr("texels");
        const QString text =
            (QString::number(length) + ' ' + (geometry.spacingAssumed ? texels : qt(geometry.unit)))
                .trimmed();
        const QRectF bar(m_inner.left(), m_inner.bottom() - 2, length / unitsPerPixel, 2);
        const QRectF box = textBox(m_inner.adjusted(0, 0, 0, -4), Qt::AlignLeft | Qt::AlignBottom, text);
        paintPlate(box.united(bar));
        m_painter.fillRect(bar, theme().quiet);
        paintText(box, text, theme().quiet);
    }

    void paintColourBar() {
        const ValueRange& range = m_item.view.range;
        const QString low = textWithin(range.low, range.width());
        const QString high = textWithin(range.high, range.width());
        const QRectF above = m_inner.adjusted(0, 0, 0, -7);
        const QRectF highBox = textBox(above, Qt::AlignRight | Qt::AlignBottom, high);
        const double width = std::max(std::min(110.0, m_inner.width() / 3),
                                      textBox(above, Qt::AlignLeft, low).width() + highBox.width() + 10);
        const QRectF bar(m_inner.right() - width, m_inner.bottom() - 5, width, 5);
        paintPlate(bar.united(highBox));
        m_painter.drawImage(bar, colourMapImage(m_item.view.colourMap, m_item.view.gamma));
        paintText(
            textBox(above.adjusted(above.width() - width, 0, 0, 0), Qt::AlignLeft | Qt::AlignBottom, low),
            low, theme().quiet);
        paintText(highBox, high, theme().quiet);
    }

    QPainter m_painter;
    const Item& m_item;
    const PaneFrame& m_frame;
    const PaneMapping& m_mapping;
    const PaneAxes& m_axes;
    double m_ratio;
    QRectF m_bounds;
    QRectF m_inner;
};

}  // namespace

QSizeF roomForLabels(const Item& item) {
    const Dataset dataset = item.image().described();
    const ScalarType type = dataset.valueType();
    const int letters = isFloat(type) ? 9 : std::min((2 * bytesOf(type)) + 2, 10);
    const QFontMetricsF metrics(labelFont());
    return {std::max((letters * metrics.horizontalAdvance('0')) + 6, 40.0),
            std::max((static_cast<double>(item.shownChannels().size()) * metrics.height()) + 8, 30.0)};
}

Annotations::Annotations(Workbench& bench, SliceCanvas& canvas) : m_bench(&bench), m_canvas(&canvas) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
}

void Annotations::paintEvent(QPaintEvent* /*event*/) {
    if (const PaneFrame* const frame = m_canvas->frame())
        AnnotationPainter(*this, *m_bench->document.current(), *frame).paint();
}

}  // namespace texelscope
