#include "ui/panels/display/HistogramView.h"

#include "core/view/Wording.h"
#include "core/view/looks/ColourImages.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace texelscope {
namespace {

constexpr double stripHeight = 7;

}  // namespace

HistogramView::HistogramView(Document& document, Analysis& analysis)
    : m_document(&document), m_analysis(&analysis) {
    describe(*this, tr("Histogram"),
             tr("How many texels have each value, on a logarithmic scale. Drag a handle, or the space "
                "between them."));
    setMouseTracking(true);
    setMinimumHeight(84);
    setMaximumHeight(120);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    connect(&document, &Document::changed, this, [this] {
        const Item* const item = m_document->current();
        const auto shown = item != nullptr
                               ? std::optional(std::pair(item->view.tone(), item->usesColourMap()))
                               : std::nullopt;
        if (std::exchange(m_shown, shown) != shown) update();
    });
    connect(&analysis, &Analysis::changed, this, qOverload<>(&QWidget::update));
}

QRectF HistogramView::plot() const {
    return QRectF(rect()).adjusted(4, 0, -4, -stripHeight - QFontMetricsF(smallFont()).height() - 3);
}

bool HistogramView::countsOctaves() const {
    return m_analysis->summary() && m_analysis->summary()->octaves &&
           m_document->current()->view.tone().range.high > 0;
}

double HistogramView::alongAxis(double value) const {
    if (!countsOctaves()) return value;
    return value > 0 ? std::log2(value) : m_analysis->summary()->octaves->range.low;
}

double HistogramView::valueAt(double along) const {
    return countsOctaves() ? std::exp2(along) : along;
}

ValueRange HistogramView::axis() const {
    if (m_drag) return m_drag->axis;
    const ValueRange& shown = m_document->current()->view.tone().range;
    const auto& summary = m_analysis->summary();
    if (!summary) return shown;
    const ValueRange& extent = countsOctaves() ? summary->octaves->range : summary->extent;
    return {std::min({alongAxis(shown.low), alongAxis(shown.high), extent.low}),
            std::max(alongAxis(shown.high), extent.high)};
}

double HistogramView::xAt(double along) const {
    return plot().left() + (plot().width() * std::clamp((along - axis().low) / axis().width(), 0.0, 1.0));
}

double HistogramView::xOf(double value) const {
    const bool isBelowAxis = countsOctaves() && value <= 0;
    return isBelowAxis ? plot().left() : xAt(alongAxis(value));
}

QImage HistogramView::stripColours(const Item& item) const {
    const ToneMapping& tone = item.view.tone();
    const double brightest =
        tone.showsLight() && tone.transform.kind != ViewTransform::Kind::None ? 65504 : 1;
    return colourMapImage(item.usesColourMap() ? tone.colourMap : "gray", [&, curve = tone.curve(),
                                                                           whole = axis()](double place) {
        return curve(
            std::clamp((valueAt(whole.low + (place * whole.width())) - tone.range.low) / tone.range.width(),
                       0.0, brightest));
    });
}

void HistogramView::paintLabels(QPainter& painter, const QRectF& row) const {
    painter.setFont(smallFont());
    painter.setPen(theme().quiet);
    for (const auto& [along, side] : {std::pair(axis().low, Qt::AlignLeft), {axis().high, Qt::AlignRight}})
        painter.drawText(
            row, static_cast<int>(side | Qt::AlignBottom),
            textWithin(valueAt(along), countsOctaves() ? 100 * valueAt(along) : 10 * axis().width()));
    const auto& summary = m_analysis->summary();
    const bool isPartial = summary && summary->counted < 1;
    if (isPartial) painter.setPen(theme().warning);
    if (isPartial || countsOctaves())
        painter.drawText(row, Qt::AlignHCenter | Qt::AlignBottom,
                         isPartial ? coverageText(summary->counted)
                                   : tr("%1 stops").arg(qRound(axis().width())));
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QRectF area = plot();
    painter.fillRect(area, theme().field);
    const Item* const item = m_document->current();
    if (item == nullptr) return;

    const QRectF window(QPointF(xOf(item->view.tone().range.low), area.top()),
                        QPointF(xOf(item->view.tone().range.high), area.bottom()));
    const QRectF strip(area.bottomLeft(), QSizeF(area.width(), stripHeight));
    painter.drawImage(strip, stripColours(*item));

    painter.setRenderHint(QPainter::Antialiasing);
    if (const auto& summary = m_analysis->summary())
        paintBins(painter, countsOctaves() ? *summary->octaves : summary->histogram, window);
    for (const double x : {window.left(), window.right()}) paintLevel(painter, x, area, strip.bottom());
    paintLabels(painter, {strip.bottomLeft(), QPointF(strip.right(), height())});
}

void paintLevel(QPainter& painter, double x, const QRectF& area, double bottom) {
    painter.setPen(QPen(theme().accent, 1));
    painter.setBrush(theme().accent);
    painter.drawLine(QLineF(x, area.top(), x, bottom));
    painter.drawRoundedRect(QRectF(x - 2.5, area.center().y() - 8, 5, 16), 2.5, 2.5);
}

QPainterPath outlineOf(const Histogram& histogram, const QRectF& area,
                       const std::function<double(double)>& xOf) {
    const double tallest = std::log1p(std::max<std::int64_t>(std::ranges::max(histogram.bins), 1));
    const double binWidth = histogram.range.width() / static_cast<double>(histogram.bins.size());
    QPainterPath outline(QPointF(xOf(histogram.range.low), area.bottom()));
    for (double edge = histogram.range.low; const std::int64_t count : histogram.bins) {
        const double y = area.bottom() - ((area.height() - 4) * std::log1p(count) / tallest);
        outline.lineTo(xOf(edge), y);
        edge += binWidth;
        outline.lineTo(xOf(edge), y);
    }
    outline.lineTo(xOf(histogram.range.high), area.bottom());
    return outline;
}

void HistogramView::paintBins(QPainter& painter, const Histogram& histogram, const QRectF& window) const {
    const QPainterPath outline = outlineOf(histogram, plot(), [this](double along) { return xAt(along); });
    painter.fillPath(outline, theme().edge);
    painter.setClipRect(window);
    painter.fillPath(outline, theme().quiet);
    painter.setClipping(false);
}

HistogramView::Drag HistogramView::dragFrom(double x) const {
    constexpr double reach = 7;
    const ValueRange& range = m_document->current()->view.tone().range;
    const bool between = x > xOf(range.low) + reach && x < xOf(range.high) - reach;
    const bool nearerLow = x < std::midpoint(xOf(range.low), xOf(range.high));
    return {between || nearerLow, between || !nearerLow, x, range, axis()};
}

void HistogramView::mousePressEvent(QMouseEvent* event) {
    if (m_document->current() != nullptr) m_drag = dragFrom(event->position().x());
}

void HistogramView::mouseMoveEvent(QMouseEvent* event) {
    if (m_document->current() == nullptr) return;
    const Drag drag = m_drag.value_or(dragFrom(event->position().x()));
    setCursor(drag.movesLow && drag.movesHigh ? Qt::OpenHandCursor : Qt::SizeHorCursor);
    if (!m_drag) return;
    const double shift = (event->position().x() - drag.startX) / plot().width() * drag.axis.width();
    ValueRange range = drag.startRange;
    // Black stays at 0 while the exposure is dragged, and goes back there at the end of the axis.
    const bool keepsBlack = countsOctaves() && drag.movesHigh && range.low <= 0;
    if (drag.movesLow && !keepsBlack) range.low = valueAt(alongAxis(range.low) + shift);
    if (drag.movesHigh) range.high = valueAt(alongAxis(range.high) + shift);
    m_document->edit([&](ViewState& view) {
        if (countsOctaves() && !view.tone().isLogarithmic && !drag.movesHigh &&
            alongAxis(range.low) <= drag.axis.low)
            range.low = 0;
        view.tone().range = range;
    });
}

void HistogramView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    m_drag.reset();
    update();
}

}  // namespace texelscope
