#include "ui/panels/filters/LevelHistogram.h"
#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"
#include "ui/panels/display/HistogramView.h"
#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace texelscope {

LevelHistogram::LevelHistogram(Take take) : m_take(std::move(take)) {
    describe(*this, tr("Histogram of the input"),
             tr("How many texels have each value, on a logarithmic scale. Drag to set the level."));
    setFixedHeight(76);
    setCursor(Qt::SizeHorCursor);
}

void LevelHistogram::showStep(const Step& step, const Analysis::StepFacts* facts) {
    m_arguments = ThresholdArguments::of(step).value_or(ThresholdArguments());
    if (facts != nullptr)
        std::tie(m_histogram, m_level, m_hasWholeValues) =
            std::tie(facts->inputHistogram, facts->level, facts->hasWholeValues);
    update();
}

void LevelHistogram::reconcile(Step& step) const {
    ThresholdArguments arguments = ThresholdArguments::of(step).value_or(m_arguments);
    if (m_arguments.method && !arguments.method) arguments.bounds = kept();
    arguments.putInto(step);
}

ValueRange LevelHistogram::kept() const {
    if (!m_arguments.method) return m_arguments.bounds;
    if (!m_level || std::isnan(toDouble(*m_level))) return ThresholdArguments().bounds;
    const double level = toDouble(*m_level);
    if (m_arguments.keepsBelow) return {-HUGE_VAL, level};
    return {m_hasWholeValues ? std::floor(level) + 1 : std::nextafter(level, HUGE_VAL), HUGE_VAL};
}

QRectF LevelHistogram::plot() const {
    return QRectF(rect()).adjusted(3, 0, -3, -QFontMetricsF(smallFont()).height() - 2);
}

double LevelHistogram::xOf(double value) const {
    const ValueRange& axis = m_histogram.range;
    return plot().left() + (plot().width() * std::clamp((value - axis.low) / axis.width(), 0.0, 1.0));
}

void LevelHistogram::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QRectF area = plot();
    painter.fillRect(area, theme().field);
    if (m_histogram.bins.empty()) return;
    painter.setRenderHint(QPainter::Antialiasing);
    const auto [low, high] = kept();
    const QPainterPath outline = outlineOf(m_histogram, area, [this](double value) { return xOf(value); });
    painter.fillPath(outline, theme().edge);
    painter.setClipRect(QRectF(QPointF(xOf(low), area.top()), QPointF(xOf(high), area.bottom())));
    painter.fillPath(outline, theme().quiet);
    painter.setClipping(false);
    for (const double bound : {low, high})
        if (std::isfinite(bound)) paintLevel(painter, xOf(bound), area, area.bottom());

    const ValueRange& axis = m_histogram.range;
    painter.setFont(smallFont());
    painter.setPen(theme().quiet);
    const QRectF below(area.bottomLeft(), QPointF(area.right(), height()));
    painter.drawText(below, Qt::AlignLeft | Qt::AlignBottom, textWithin(axis.low, 10 * axis.width()));
    painter.drawText(below, Qt::AlignRight | Qt::AlignBottom, textWithin(axis.high, 10 * axis.width()));
    painter.setPen(theme().text);
    if (m_arguments.method && m_level)
        painter.drawText(below, Qt::AlignHCenter | Qt::AlignBottom,
                         tr("Level %1").arg(textWithin(toDouble(*m_level), axis.width())));
}

void LevelHistogram::mousePressEvent(QMouseEvent* event) {
    const auto [low, high] = kept();
    const double x = event->position().x();
    m_dragsHigh = std::isfinite(high) && (!std::isfinite(low) || x > std::midpoint(xOf(low), xOf(high)));
    moveTo(x, false);
}

void LevelHistogram::mouseMoveEvent(QMouseEvent* event) {
    moveTo(event->position().x(), true);
}

void LevelHistogram::moveTo(double x, bool continues) {
    if (m_histogram.bins.empty()) return;
    const ValueRange& axis = m_histogram.range;
    const double exact =
        axis.low + (axis.width() * std::clamp((x - plot().left()) / plot().width(), 0.0, 1.0));
    const double value = m_hasWholeValues ? std::round(exact) : textWithin(exact, axis.width()).toDouble();
    const auto [low, high] = kept();
    m_take({.bounds = m_dragsHigh ? ValueRange{low, std::max(value, low)}
                                  : ValueRange{std::min(value, high), high}},
           continues);
}

}  // namespace texelscope
