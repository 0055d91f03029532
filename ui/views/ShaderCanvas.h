#pragma once

#include "core/scene/looks/Shading.h"
#include "ui/session/Workbench.h"

#include "ui/views/OcioTables.h"
#include <QOpenGLExtraFunctions>
#include <QOpenGLShaderProgram>
#include <QOpenGLVertexArrayObject>
#include <QOpenGLWidget>

class QSinglePointEvent;

namespace texelscope {

class PanePainter;

/// A pane's picture, which fragment shaders fill, and what is painted over it.
class ShaderCanvas : public QOpenGLWidget, protected QOpenGLExtraFunctions {
    Q_OBJECT

public:
    explicit ShaderCanvas(Workbench& bench);
    ~ShaderCanvas() override;

    /// The canvas's size in device pixels.
    QSize viewport() const { return size() * devicePixelRatio(); }
    QPointF pixelOf(const QSinglePointEvent& event) const;

    /// Repaints the picture and the annotations. `update` alone would leave the annotations as they were,
    /// unless some other widget needs painting too.
    void redraw();
    virtual void annotate(PanePainter& painter) const = 0;
    /// `newestFrame` is the frame of the series that the canvas has a picture of. `paintedFrame` is the frame
    /// that it painted last.
    virtual std::optional<std::int64_t> newestFrame() const = 0;
    std::optional<std::int64_t> paintedFrame() const { return m_paintedFrame; }

Q_SIGNALS:
    /// The viewport may have changed, by size or by scale factor.
    void viewportChanged();
    /// The cursor or the focus has entered the canvas.
    void entered();

protected:
    bool event(QEvent* event) override;
    void initializeGL() override;
    void paintGL() override;

    virtual void paintPicture() = 0;
    void paintPaths(const Item& item, const PathLook& look);

    Workbench& bench() const { return *m_bench; }
    /// Binds the program of a fragment shader, which is compiled on first use, with any transform of
    /// OpenColorIO in it.
    QOpenGLShaderProgram& use(const QString& shader, const QString& vertexShader = "pane",
                              const OcioTransform* ocio = nullptr);
    static void setUniforms(QOpenGLShaderProgram& program, const Uniforms& uniforms);
    /// Binds a texture that holds a colour map.
    void bindColourMap(const std::string& name);
    /// A sampler object for the caller to set up.
    GLuint sampler() const { return m_sampler; }
    void fill(const QRect& pixels);
    /// Turns on blending, so that later colours, which must be multiplied by their alpha, go over what is
    /// already drawn.
    void startBlending();

private:
    void releaseGL();

    Workbench* m_bench;
    QWidget* m_annotations;
    QSize m_paintedViewport;
    std::optional<std::int64_t> m_paintedFrame;
    std::map<std::pair<QString, const OcioTransform*>, QOpenGLShaderProgram> m_programs;
    std::map<const OcioTransform*, OcioTables> m_ocioTables;
    QOpenGLVertexArrayObject m_noVertices;
    GLuint m_colourMap = 0;
    GLuint m_sampler = 0;
    std::string m_colourMapName;
};

}  // namespace texelscope
