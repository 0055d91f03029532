#pragma once

#include "ui/controllers/Analysis.h"
#include "ui/document/Document.h"

#include <QWidget>

namespace texelscope {

/// The transfer function as points over the histogram, or as lines, the level of the isosurface or a
/// projection's range.
class TransferEditor : public QWidget {
    Q_OBJECT

public:
    TransferEditor(Document& document, Analysis& analysis);

    /// Where a point is.
    QPointF pointOf(double value, double opacity) const;
    /// The index of the one that was touched last.
    std::size_t chosen() const;

Q_SIGNALS:
    void chosenChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    struct Drag {
        /// Otherwise all the points slide.
        bool holdsPoint = false;
        double lastPlace = 0;
        /// The axis stands still during a drag.
        ValueRange axis;
    };

    const ViewState& view() const { return m_document->current()->view; }
    bool editsLines() const { return view().rendering.mode != RenderMode::Composite; }
    /// The handles' places that matter in the mode of the moment.
    std::vector<double> places() const;
    QRectF plot() const;
    ValueRange axis() const;
    QPointF pointOf(const TransferFunction::Point& point) const;
    TransferFunction::Point pointAt(const QPointF& position) const;
    std::optional<std::size_t> indexNear(const QPointF& position) const;
    void paintFunction(QPainter& painter) const;
    void edit(const std::function<void(TransferFunction&)>& change);

    Document* m_document;
    Analysis* m_analysis;
    std::optional<Drag> m_drag;
    std::size_t m_chosen = 1;
};

/// Moves one of the places that matter in a view's mode, but not past its neighbours.
void movePlace(ViewState& view, std::size_t index, double place);

}  // namespace texelscope
