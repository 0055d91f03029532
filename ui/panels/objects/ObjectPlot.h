#pragma once

#include "ui/controllers/ObjectFinder.h"
#include <QImage>
#include <QWidget>

namespace texelscope {

/// A histogram of one column of the objects, or a scatter plot of two. Dragging across it selects objects.
class ObjectPlot : public QWidget {
    Q_OBJECT

public:
    explicit ObjectPlot(ObjectFinder& finder);

    /// Where a pair of values lies. A histogram's second value is a fraction of its height.
    QPointF pointOf(double across, double up) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF area() const;
    /// The rectangle of the drag, which in a histogram has its whole height.
    QRectF dragged(const QLineF& drag) const;
    void redraw();
    void paintBars(QPainter& painter, const ObjectListing& listing);
    void paintDots(QPainter& painter, const ObjectListing& listing) const;
    void paintAxes(QPainter& painter, const ObjectListing& listing) const;

    ObjectFinder* m_finder;
    /// The bars or dots, which are kept since each of a million rows would be looked at for every move of a
    /// drag.
    QImage m_marks;
    /// The theme's colour that they were painted in.
    QColor m_marksColour;
    std::int64_t m_tallest = 0;
    std::optional<QLineF> m_drag;
};

}  // namespace texelscope
