#pragma once

#include "ui/controllers/Analysis.h"
#include "ui/document/Document.h"

#include <QPainterPath>
#include <QWidget>

namespace texelscope {

/// A histogram that fills an area, on a logarithmic scale.
QPainterPath outlineOf(const Histogram& histogram, const QRectF& area,
                       const std::function<double(double)>& xOf);

/// A line with a handle, from the top of such an area down to `bottom`.
void paintLevel(QPainter& painter, double x, const QRectF& area, double bottom);

/// The histogram with logarithmic counts, and a handle at each end of the display range. For light and for a
/// logarithmic range, the values are on a logarithmic axis too.
class HistogramView : public QWidget {
    Q_OBJECT

public:
    HistogramView(Document& document, Analysis& analysis);

    QSize sizeHint() const override { return {200, 110}; }

    /// Where a value lies.
    double xOf(double value) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct Drag {
        bool movesLow = false;
        bool movesHigh = false;
        double startX = 0;
        ValueRange startRange;
        /// The axis stands still during a drag.
        ValueRange axis;
    };

    QRectF plot() const;
    /// The axis counts in the values' logarithms to the base 2 if there is a histogram of those, and else in
    /// values.
    bool countsOctaves() const;
    double alongAxis(double value) const;
    double valueAt(double along) const;
    ValueRange axis() const;
    double xAt(double along) const;
    QImage stripColours(const Item& item) const;
    void paintLabels(QPainter& painter, const QRectF& row) const;
    Drag dragFrom(double x) const;
    void paintBins(QPainter& painter, const Histogram& histogram, const QRectF& window) const;

    Document* m_document;
    Analysis* m_analysis;
    std::optional<Drag> m_drag;
    /// What it was last painted for, with the colour map or without.
    std::optional<std::pair<ToneMapping, bool>> m_shown;
};

}  // namespace texelscope
