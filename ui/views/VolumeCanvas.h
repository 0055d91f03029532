#pragma once

#include "core/view/pictures/VolumeAnnotations.h"
#include "ui/views/ShaderCanvas.h"

namespace texelscope {

/// The 3D view, and what the mouse and the arrow keys do in it.
class VolumeCanvas : public ShaderCanvas {
    Q_OBJECT

public:
    explicit VolumeCanvas(Workbench& bench);

    VolumeLayout layoutOf(const Item& item) const { return {item, viewport()}; }
    /// While Space is held, the left button pans.
    void setSpaceHeld(bool held) { m_spaceHeld = held; }

    std::optional<std::int64_t> newestFrame() const override;
    void annotate(PanePainter& painter) const override;

protected:
    void paintPicture() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Drag : std::uint8_t { None, Click, Orbit, Pan, Window, Crop };

    std::optional<AxisEnd> endNear(const std::vector<AxisEnd>& ends, const QPointF& pixel) const;
    std::optional<AxisEnd> knobNear(const QPointF& pixel) const;
    void orbitBy(const QPointF& degrees);
    void dragTransfer(const QPointF& step);
    void dragCropSide(const QPointF& pixel);
    /// Moves the crosshair to what a pixel shows, and selects the object there, or `adds` it to the
    /// selection.
    void pick(const QPointF& pixel, bool adds);

    bool m_spaceHeld = false;
    Drag m_drag = Drag::None;
    QPointF m_last;
    AxisEnd m_side;
    ImagePoint m_pinnedBeforeClick;
};

}  // namespace texelscope
