#include "ui/views/SliceCanvas.h"

#include "core/engine/FittingRange.h"
#include "ui/style/ColourMaps.h"
#include "ui/style/Theme.h"

#include <QVector3D>

namespace texelscope {

SliceCanvas::SliceCanvas(Workbench& bench, int axis) : m_bench(&bench), m_axis(axis) {}

SliceCanvas::~SliceCanvas() {
    releaseGL();
}

const PaneFrame* SliceCanvas::frame() const {
    const PaneFrame* const newest = m_bench->renderer.frame(m_axis);
    const Item* const item = m_bench->document.current();
    return newest != nullptr && item != nullptr && newest->request.image.dataset == item->dataset ? newest
                                                                                                  : nullptr;
}

void SliceCanvas::initializeGL() {
    initializeOpenGLFunctions();
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &SliceCanvas::releaseGL);
    m_program = std::make_unique<QOpenGLShaderProgram>();
    m_program->addShaderFromSourceFile(QOpenGLShader::Vertex, ":/shaders/slice.vert");
    m_program->addShaderFromSourceFile(QOpenGLShader::Fragment, ":/shaders/slice.frag");
    if (!m_program->link())
        m_bench->messages.post(
            {Severity::Error,
             tr("Slices cannot be shown, because OpenGL refuses their shader: %1").arg(m_program->log())});
    m_noVertices.create();
    glGenTextures(1, &m_colourMap);
    glBindTexture(GL_TEXTURE_2D, m_colourMap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    m_colourMapName.clear();
}

void SliceCanvas::releaseGL() {
    if (!m_program) return;
    makeCurrent();
    disconnect(context(), nullptr, this, nullptr);
    glDeleteTextures(1, &m_colourMap);
    m_noVertices.destroy();
    m_program.reset();
    doneCurrent();
}

void SliceCanvas::paintGL() {
    if (std::exchange(m_paintedViewport, viewport()) != viewport()) Q_EMIT viewportChanged();
    const PaneFrame* const shown = frame();
    const QColor& background = theme().canvas;
    glClearColor(background.redF(), background.greenF(), background.blueF(), 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (shown == nullptr || !m_program->bind()) return;

    const Item& item = *m_bench->document.current();
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, m_colourMap);
    if (std::exchange(m_colourMapName, item.view.colourMap) != item.view.colourMap)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 256, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     colourMapImage(m_colourMapName).constBits());
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, shown->texture->name());
    setUniforms(item, *shown);

    const QRect covered = shown->request.mapping.covered();
    glViewport(covered.x(), viewport().height() - covered.y() - covered.height(), covered.width(),
               covered.height());
    const QOpenGLVertexArrayObject::Binder binder(&m_noVertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindTexture(GL_TEXTURE_2D, 0);
    shown->texture->fenceReads();
    Q_EMIT paintedSlice();
}

void SliceCanvas::setUniforms(const Item& item, const PaneFrame& frame) {
    const auto setNumber = [this](const char* name, double value) {
        m_program->setUniformValue(name, static_cast<float>(value));
    };
    const auto setColour = [this](const char* name, const QColor& colour) {
        m_program->setUniformValue(name, QVector3D(colour.redF(), colour.greenF(), colour.blueF()));
    };
    const QPoint corner = frame.request.mapping.covered().topLeft();
    const std::size_t channels = frame.request.channels.size();
    m_program->setUniformValue("values", 0);
    m_program->setUniformValue("colourMap", 1);
    m_program->setUniformValue("topLeft", QPoint(corner.x(), viewport().height() - corner.y()));
    m_program->setUniformValue("composite", channels > 1 ? 1 : 0);
    setNumber("low", item.view.range.low);
    setNumber("width", item.view.range.width());
    setNumber("gamma", item.view.gamma);
    setNumber("opaque", channels % 2 == 0 ? colourRange(item.dataset->layout.image.type).high : 0);
    setNumber("checkSize", 8 * devicePixelRatio());
    setColour("nanColour", nanColour);
    setColour("plusInfinityColour", plusInfinityColour);
    setColour("minusInfinityColour", minusInfinityColour);
}

}  // namespace texelscope
