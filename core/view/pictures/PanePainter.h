#pragma once

#include <QPainter>

#include "core/view/layout/PaneLayout.h"

namespace texelscope {

/// Paints over a pane, in logical pixels.
class PanePainter : public QPainter {
public:
    PanePainter(QPaintDevice& pane, const QSizeF& size);

    /// The pane without its margin.
    const QRectF& inner() const { return m_inner; }
    double ratio() const { return device()->devicePixelRatio(); }
    QRectF logical(const QRectF& pixels) const {
        return {pixels.topLeft() / ratio(), pixels.size() / ratio()};
    }

    QPolygonF logical(const QPolygonF& pixels) const {
        return QTransform::fromScale(1 / ratio(), 1 / ratio()).map(pixels);
    }

    /// Paints a handle that can be dragged, at a device pixel.
    void paintHandle(const QPointF& pixel, const QColor& colour);
    QRectF textBox(const QRectF& within, Qt::Alignment alignment, const QString& text) const;
    /// Paints a warning under a pane's title that its picture is approximate or incomplete.
    void paintCaveat(const QRectF& title, const QString& text);
    /// Paints a plate in the background's colour, which is invisible beside the image and keeps text legible
    /// over it.
    void paintPlate(const QRectF& content);
    void paintText(const QRectF& box, const QString& text, const QColor& colour);
    /// Paints text on a plate, after a dot if `dot` is a valid colour. Returns the rectangle that was
    /// covered.
    QRectF paintCaption(const QRectF& within, Qt::Alignment alignment, const QString& text,
                        const QColor& dot = {});

    bool hidesCrosshair = false;

private:
    QRectF m_inner;
};

}  // namespace texelscope
