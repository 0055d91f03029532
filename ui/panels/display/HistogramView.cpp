#include "ui/panels/display/HistogramView.h"

#include "core/view/Wording.h"
#include "core/view/looks/ColourMaps.h"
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

ValueRange HistogramView::axis() const {
    if (m_drag) return m_drag->axis;
    const ValueRange& shown = m_document->current()->view.tone().range;
    const auto& summary = m_analysis->summary();
    return summary ? ValueRange{std::min(shown.low, summary->extent.low),
                                std::max(shown.high, summary->extent.high)}
                   : shown;
}

double HistogramView::xOf(double value) const {
    return plot().left() + (plot().width() * std::clamp((value - axis().low) / axis().width(), 0.0, 1.0));
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QRectF area = plot();
    painter.fillRect(area, theme().field);
    const Item* const item = m_document->current();
    if (item == nullptr) return;

    const QRectF window(QPointF(xOf(item->view.tone().range.low), area.top()),
                        QPointF(xOf(item->view.tone().range.high), area.bottom()));
    const QImage colours =
        colourMapImage(item->usesColourMap() ? item->view.tone().colourMap : "gray", item->view.tone());
    const QRectF strip(area.bottomLeft(), QSizeF(area.width(), stripHeight));
    painter.fillRect(strip, colours.pixelColor(0, 0));
    painter.fillRect(QRectF(window.bottomRight(), strip.bottomRight()),
                     colours.pixelColor(colours.width() - 1, 0));
    painter.drawImage(QRectF(window.bottomLeft(), QSizeF(window.width(), stripHeight)), colours);

    painter.setRenderHint(QPainter::Antialiasing);
    if (const auto& summary = m_analysis->summary()) paintBins(painter, summary->histogram, window);
    for (const double x : {window.left(), window.right()}) paintLevel(painter, x, area, strip.bottom());

    painter.setFont(smallFont());
    painter.setPen(theme().quiet);
    const QRectF below(strip.bottomLeft(), QPointF(strip.right(), height()));
    painter.drawText(below, Qt::AlignLeft | Qt::AlignBottom, textWithin(axis().low, 10 * axis().width()));
    painter.drawText(below, Qt::AlignRight | Qt::AlignBottom, textWithin(axis().high, 10 * axis().width()));
    const auto& summary = m_analysis->summary();
    if (!summary || summary->counted == 1) return;
    painter.setPen(theme().warning);
    painter.drawText(below, Qt::AlignHCenter | Qt::AlignBottom, coverageText(summary->counted));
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
    const QPainterPath outline = outlineOf(histogram, plot(), [this](double value) { return xOf(value); });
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
    m_document->edit([&](ViewState& view) {
        view.tone().range = {drag.startRange.low + (drag.movesLow ? shift : 0),
                             drag.startRange.high + (drag.movesHigh ? shift : 0)};
    });
}

void HistogramView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    m_drag.reset();
    update();
}

}  // namespace texelscope
