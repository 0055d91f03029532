#pragma once

#include "ui/models/Workbench.h"

#include <QOpenGLExtraFunctions>
#include <QOpenGLShaderProgram>
#include <QOpenGLVertexArrayObject>
#include <QOpenGLWidget>

namespace texelscope {

/// Colours a pane's newest frame. It reads the item's range and colour map at every paint.
class SliceCanvas : public QOpenGLWidget, private QOpenGLExtraFunctions {
    Q_OBJECT

public:
    SliceCanvas(Workbench& bench, int axis);
    ~SliceCanvas() override;

    /// In device pixels.
    QSize viewport() const { return size() * devicePixelRatio(); }

    PaneLayout layoutOf(const Item& item) const {
        return {item, m_axis, viewport(), QSizeF(22, 32) * devicePixelRatio()};
    }

    /// The frame, if it belongs to the current item.
    const PaneFrame* frame() const;
    /// The current item's, for values of the kind that a frame holds.
    const Tone& toneOf(const PaneFrame& frame, bool ofReference = false) const;

Q_SIGNALS:
    /// The viewport may have changed, by size or by scale factor.
    void viewportChanged();
    void paintedSlice();

protected:
    void initializeGL() override;
    void paintGL() override;

private:
    void releaseGL();
    void setUniforms(const Item& item, const PaneFrame& frame);
    void setColouring(const Item& item, const PaneFrame& frame, bool ofReference);
    void setStains(const Colouring& colouring, const PaneRequest& request);
    void fill(const QRect& pixels);
    void paintTiles(const Item& item, const PaneFrame& frame);
    void paintPanorama(const Item& item, const PaneFrame& frame);

    Workbench* m_bench;
    int m_axis;
    QSize m_paintedViewport;
    std::unique_ptr<QOpenGLShaderProgram> m_program;
    QOpenGLVertexArrayObject m_noVertices;
    GLuint m_colourMap = 0;
    GLuint m_cubeSampler = 0;
    std::string m_colourMapName;
};

}  // namespace texelscope
