#pragma once

#include "core/view/layout/Panorama.h"
#include "core/view/layout/Sheet.h"
#include "core/view/layout/Tile.h"

namespace texelscope {

/// The margin that a fitted sheet leaves free for the annotations, in logical pixels.
inline constexpr QSizeF annotationMargin(22, 32);

/// Where everything is in a pane, in device pixels. A layout refers to its item, so it must not be kept.
class PaneLayout {
public:
    /// A comparison splits a pane into two parts.
    struct Part {
        /// The sheet is centred in `frame`, and is visible within `clip`.
        QRect frame;
        QRect clip;
        bool ofReference = false;
    };

    /// A fitted sheet keeps `margin` pixels from the edges, for the annotations.
    PaneLayout(const Item& item, int normalAxis, const QSize& viewport, const QSizeF& margin);

    const PaneAxes& axes() const { return m_axes; }
    const std::vector<Part>& parts() const { return m_parts; }
    const Part& partAt(const QPointF& pixel) const;
    Panorama panoramaIn(const Part& part) const { return {m_item->view.framing.panoramaCamera, part.frame}; }

    /// The tiles that are in sight. A panorama has none.
    std::vector<Tile> tiles() const;
    /// The item's own tile that has the crosshair, whether it is in sight or not.
    Tile currentTile() const { return tileOf(m_sheet.cells[m_sheet.current], m_parts.front()); }
    /// The tile that has the crosshair, in the part of the pane that contains a pixel.
    Tile currentTileAt(const QPointF& pixel) const {
        return tileOf(m_sheet.cells[m_sheet.current], partAt(pixel));
    }
    /// The image point under a pixel. Beside a single image, the point lies outside the image. Between the
    /// cells of a sheet there is no point.
    std::optional<ImagePoint> imagePointAt(const QPointF& pixel) const;

    /// The camera after a drag, and after a zoom that holds one pixel still.
    Camera pannedBy(const QPointF& pixels) const;
    Camera zoomedBy(double factor, const QPointF& pixel) const;

private:
    Tile tileOf(const Sheet::Cell& cell, const Part& part) const;
    QPointF texelsOf(const QPointF& pixels) const {
        return {pixels.x() / m_zoom, pixels.y() / (m_zoom * m_sheet.aspect)};
    }
    QPointF pixelsOf(const QPointF& texels) const {
        return {texels.x() * m_zoom, texels.y() * m_zoom * m_sheet.aspect};
    }
    Camera confined(const QPointF& pan, std::optional<double> zoom) const;

    const Item* m_item;
    PaneAxes m_axes;
    Sheet m_sheet;
    Camera m_camera;
    bool m_beyondEdges;
    std::vector<Part> m_parts;
    double m_fittingZoom = 1;
    double m_zoom = 1;
};

/// Zooms one pane, or narrows a panorama.
void zoom(Item& item, const PaneLayout& layout, double factor, const QPointF& pixel);

/// Pins an image point, and centres it in every pane that is zoomed. With `texelPixels`, all panes zoom in
/// until a texel covers that many pixels.
void goTo(Item& item, const ImagePoint& imagePoint, double texelPixels = 0);

/// Changes the arrangement, and fits the new one to the panes.
void arrange(Item& item, Arrangement arrangement);

/// Shows one face of a cube map. A panorama's camera rotates towards that face.
void showFace(Item& item, int face);

}  // namespace texelscope
