#pragma once

#include "core/data/Values.h"

#include <QWidget>

namespace texelscope {

/// A small chart of curves or of histograms, which tells the values under the cursor.
class Plot : public QWidget {
    Q_OBJECT

public:
    struct Series {
        QColor colour;
        /// The first value of a curve is at the low end, and the last at the high end. Bins cover it all.
        ValueRange span;
        std::vector<double> values;
    };
    enum class Style : std::uint8_t { Curves, Bins };

    Plot(const QString& name, const QString& tip);

    void show(std::vector<Series> series, Style style, const QString& unit);
    /// Shows curves over numbered steps, such as frames. `nameOfStep` labels a step on the axis.
    void showSteps(std::vector<Series> series, std::function<QString(std::int64_t)> nameOfStep);
    const std::vector<Series>& series() const { return m_series; }
    /// Draws a line at a place along the axis.
    void mark(double x);
    /// Tints some stretches of the axis.
    void shade(std::vector<ValueRange> stretches);

Q_SIGNALS:
    void picked(double x);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QRectF area() const;
    QPointF pointOf(double x, double y) const;
    void paintSeries(QPainter& painter, const Series& series) const;
    QString labelAt(double x, double precision) const;
    QString readingAt(double x) const;

    std::vector<Series> m_series;
    Style m_style = Style::Curves;
    QString m_unit;
    std::function<QString(std::int64_t)> m_nameOfStep;
    ValueRange m_across;
    ValueRange m_up;
    std::optional<double> m_cursor;
    std::optional<double> m_mark;
    std::vector<ValueRange> m_shaded;
};

}  // namespace texelscope
