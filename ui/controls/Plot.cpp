#include "ui/controls/Plot.h"

#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace texelscope {
namespace {

void include(ValueRange& range, double value) {
    if (std::isfinite(value)) range = {std::fmin(range.low, value), std::fmax(range.high, value)};
}

ValueRange withWidth(const ValueRange& range) {
    if (std::isnan(range.low)) return {};
    return range.width() > 0 ? range : ValueRange{range.low - 1, range.high + 1};
}

}  // namespace

Plot::Plot(const QString& name, const QString& tip) {
    describe(*this, name, tip);
    setMouseTracking(true);
    setFixedHeight(116);
}

void Plot::show(std::vector<Series> series, Style style, const QString& unit) {
    std::tie(m_series, m_style, m_unit) = std::tuple(std::move(series), style, unit);
    m_nameOfStep = {};
    m_across = m_up = {std::nan(""), std::nan("")};
    if (style == Style::Bins) include(m_up, 0);
    for (const Series& each : m_series) {
        for (const double end : {each.span.low, each.span.high}) include(m_across, end);
        for (const double value : each.values) include(m_up, value);
    }
    m_across = withWidth(m_across);
    m_up = withWidth(m_up);
    update();
}

void Plot::showSteps(std::vector<Series> series, std::function<QString(std::int64_t)> nameOfStep) {
    show(std::move(series), Style::Curves, {});
    m_nameOfStep = std::move(nameOfStep);
}

QString Plot::labelAt(double x, double precision) const {
    if (!m_nameOfStep) return textWithin(x, precision);
    const ValueRange& steps = m_series.front().span;
    return m_nameOfStep(std::llround(std::max(std::min(x, steps.high), steps.low)));
}

void Plot::mark(double x) {
    if (std::exchange(m_mark, x) != x) update();
}

void Plot::shade(std::vector<ValueRange> stretches) {
    m_shaded = std::move(stretches);
    update();
}

QRectF Plot::area() const {
    return QRectF(rect()).adjusted(0, 0, 0, -QFontMetricsF(smallFont()).height() - 3);
}

QPointF Plot::pointOf(double x, double y) const {
    const QRectF inner = area().adjusted(0, 5, 0, m_style == Style::Bins ? 0 : -5);
    return {inner.left() + (inner.width() * (x - m_across.low) / m_across.width()),
            inner.bottom() - (inner.height() * (y - m_up.low) / m_up.width())};
}

void Plot::paintSeries(QPainter& painter, const Series& series) const {
    const bool isBins = m_style == Style::Bins;
    const double step =
        series.span.width() /
        static_cast<double>(std::max<std::int64_t>(std::ssize(series.values) - (isBins ? 0 : 1), 1));
    QPainterPath path(pointOf(series.span.low, 0));
    bool joins = isBins;
    for (double x = series.span.low; const double value : series.values) {
        const bool isFinite = std::isfinite(value);
        if (isFinite && joins) path.lineTo(pointOf(x, value));
        if (isFinite && !joins) path.moveTo(pointOf(x, value));
        joins = isFinite;
        x += step;
        if (isBins) path.lineTo(pointOf(x, value));
    }
    if (isBins) {
        path.lineTo(pointOf(series.span.high, 0));
        QColor fill = series.colour;
        fill.setAlphaF(m_series.size() > 1 ? 0.45F : 0.75F);
        painter.fillPath(path, fill);
    } else {
        // Wide pens take seconds over a long and ragged line.
        painter.strokePath(path, QPen(series.colour, series.values.size() > 2000 ? 0 : 1.3));
    }
}

QString Plot::readingAt(double x) const {
    QStringList values;
    for (const Series& series : m_series) {
        const auto count = static_cast<double>(series.values.size());
        const double fraction = (x - series.span.low) / series.span.width();
        const double index =
            m_style == Style::Bins ? std::floor(fraction * count) : std::round(fraction * (count - 1));
        if (index >= 0 && index < count)
            values << QString::number(series.values[static_cast<std::size_t>(index)], 'g', 7);
    }
    return labelAt(x, m_across.width()) + ": " + values.join(", ");
}

void Plot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(area(), theme().field);
    if (m_series.empty()) return;
    QColor tint = theme().accent;
    tint.setAlphaF(0.16F);
    for (const auto [low, high] : m_shaded) {
        const double left = pointOf(low, 0).x();
        painter.fillRect(QRectF(left, 0, std::max(pointOf(high, 0).x() - left, 2.0), area().height()), tint);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Series& series : m_series) paintSeries(painter, series);
    painter.setPen(theme().warning);
    if (m_mark)
        painter.drawLine(QLineF(pointOf(*m_mark, 0).x(), 0, pointOf(*m_mark, 0).x(), area().bottom()));
    painter.setFont(smallFont());
    painter.setPen(theme().quiet);
    drawCornerLabel(painter, area(), Qt::AlignLeft | Qt::AlignTop, textWithin(m_up.high, 10 * m_up.width()));
    if (m_style == Style::Curves)
        drawCornerLabel(painter, area(), Qt::AlignLeft | Qt::AlignBottom,
                        textWithin(m_up.low, 10 * m_up.width()));
    painter.drawText(rect(), Qt::AlignLeft | Qt::AlignBottom, labelAt(m_across.low, 10 * m_across.width()));
    painter.drawText(rect(), Qt::AlignRight | Qt::AlignBottom,
                     (labelAt(m_across.high, 10 * m_across.width()) + ' ' + m_unit).trimmed());
    if (!m_cursor) return;
    painter.drawLine(QLineF(*m_cursor, 0, *m_cursor, area().bottom()));
    painter.setPen(theme().text);
    drawCornerLabel(painter, area(), Qt::AlignRight | Qt::AlignTop,
                    readingAt(m_across.low + (m_across.width() * *m_cursor / width())));
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
    m_cursor = event->position().x();
    if (event->buttons() == Qt::LeftButton)
        Q_EMIT picked(m_across.low + (m_across.width() * *m_cursor / width()));
    update();
}

void Plot::leaveEvent(QEvent* /*event*/) {
    m_cursor.reset();
    update();
}

}  // namespace texelscope
