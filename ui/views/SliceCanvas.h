#pragma once

#include "core/display/Presenter.h"
#include "ui/views/ShaderCanvas.h"

namespace texelscope {

/// Colours a pane's newest frame, with the item's range and colour map as they are at each paint.
class SliceCanvas : public ShaderCanvas {
    Q_OBJECT

public:
    SliceCanvas(Workbench& bench, int axis) : ShaderCanvas(bench), m_axis(axis) {}

    PaneLayout layoutOf(const Item& item) const {
        return {item, m_axis, viewport(), annotationMargin * devicePixelRatio()};
    }
    /// The pane's newest frame, or null unless it belongs to the current item.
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
    void setSources(const PaneRequest& request);
    void setColouring(const Item& item, const PaneFrame& frame, bool ofReference);
    void paintTiles(const Item& item, const PaneFrame& frame);
    void paintPanorama(const Item& item, const PaneFrame& frame);
    void paintOverlay(const Overlay& overlay, const std::vector<Tile>& tiles, const GlResource& values);

    int m_axis;
    /// The shader program that is in use.
    QOpenGLShaderProgram* m_program = nullptr;
};

}  // namespace texelscope
