#pragma once

#include "ui/models/Item.h"

#include <QRect>

namespace texelscope {

/// How a slice lies on screen. With a patient's orientation that is the radiological way, whatever the
/// storage order.
struct PaneAxes {
    PaneAxes(const Geometry& geometry, int normalAxis);

    /// The index axes of the three panes, the main one first.
    static std::array<int, 3> paneOrder(const Geometry& geometry);

    bool operator==(const PaneAxes&) const = default;

    /// The index axes into the screen, to the right and down.
    int normal;
    int across = 0;
    int down = 1;
    /// +1 where the index grows to the right or downwards, and -1 where it shrinks.
    int acrossSign = 1;
    int downSign = 1;
    /// The world axis that is nearest to the normal.
    int worldNormal = 2;
};

/// The item's framing with the crosshair on a texel, which every zoomed pane brings to its middle.
Framing centredOn(const Item& item, const Index3& texel);

/// Between a pane's device pixels and a slice's texels.
class PaneMapping {
public:
    /// A fitted image keeps `margin` pixels from the edges, for the annotations.
    PaneMapping(const Item& item, int normalAxis, const QSize& viewport, const QSizeF& margin);

    const PaneAxes& axes() const { return m_axes; }
    std::int64_t index() const { return m_index; }

    /// The pixels that a texel covers.
    QSizeF texelSize() const { return m_texelSize; }

    /// The pixels of the viewport that the image covers.
    QRect covered() const;

    /// In coordinates where texel i has its centre at i + 0.5.
    Real3 positionAt(const QPointF& pixel) const;
    QPointF pixelAt(const Real3& position) const;
    QPointF centreOf(const Index3& texel) const { return pixelAt(texel.as<double>() + Real3{0.5, 0.5, 0.5}); }

    /// It may lie outside the image.
    Index3 texelAt(const QPointF& pixel) const;

    /// The texels that are at least partly in sight.
    Region visibleTexels() const;

    /// The grid of the covered pixels. Its sampler and channels are left to the caller.
    Slice slice() const;

    /// The camera after a drag, and after a zoom that holds one pixel still.
    Camera pannedBy(const QPointF& pixels) const;
    Camera zoomedBy(double factor, const QPointF& pixel) const;

    bool operator==(const PaneMapping&) const = default;

private:
    QPointF middle() const { return QRectF({}, m_viewport).center(); }
    QPointF texelsOf(const QPointF& pixels) const {
        return {pixels.x() / m_texelSize.width(), pixels.y() / m_texelSize.height()};
    }
    QPointF extent() const {
        return {static_cast<double>(m_size[m_axes.across]), static_cast<double>(m_size[m_axes.down])};
    }
    Camera confined(Camera camera) const;

    PaneAxes m_axes;
    Index3 m_size;
    std::int64_t m_index;
    Camera m_camera;
    QSize m_viewport;
    double m_fittingZoom = 1;
    QSizeF m_texelSize;
    /// The image's top left corner. It is on a whole pixel, so that panning never resamples.
    QPointF m_corner;
};

}  // namespace texelscope
