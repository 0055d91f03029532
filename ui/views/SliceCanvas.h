#pragma once

#include "core/display/Presenter.h"
#include "ui/views/ShaderCanvas.h"

namespace texelscope {

/// Colours a pane's newest frame, with the item's range and colour map as they are at each paint.
class SliceCanvas : public ShaderCanvas {
    Q_OBJECT

public:
    SliceCanvas(Workbench& bench, int axis) : ShaderCanvas(bench), m_axis(axis) {}

    /// Has the canvas show one of several items that are side by side. At first it shows the current item.
    void setSubject(int itemId, int axis) { std::tie(m_itemId, m_axis) = std::pair(itemId, axis); }
    int axis() const { return m_axis; }
    /// The item that the canvas shows, or null.
    const Item* item() const;
    bool showsCurrent() const { return item() == bench().document.current(); }
    /// Shows the outline of the brush around a pixel, or none.
    void setBrushAt(const std::optional<QPointF>& pixel);

    PaneLayout layoutOf(const Item& item) const {
        return {item, m_axis, viewport(), annotationMargin * devicePixelRatio()};
    }
    /// The pane's newest frame, or null while there is none of its item.
    const PaneFrame* frame() const;

    std::optional<std::int64_t> newestFrame() const override;
    void annotate(PanePainter& painter) const override;

Q_SIGNALS:
    void paintedSlice();

protected:
    void paintPicture() override;

private:
    /// Tells slice.frag where its values come from, and how large the pane and the checkerboard's squares
    /// are.
    void setSources(const std::string& colourMap);
    /// Binds slice.frag with its settings for an item's own image, or for its reference.
    void useSliceShader(const Item& item, const SliceRequest& request, bool ofReference);
    void paintTiles(const Item& item, const PaneFrame& frame);
    void paintPanorama(const Item& item, const PaneFrame& frame);
    void paintLayer(const SceneLayer& layer, const std::vector<Tile>& tiles, const GlResource& values);
    void setBlending(Blending blending);
    void paintBrush(PanePainter& painter, const Item& item) const;

    int m_itemId = 0;
    int m_axis;
    std::optional<QPointF> m_brushAt;
    /// The shader program that is in use.
    QOpenGLShaderProgram* m_program = nullptr;
};

}  // namespace texelscope
