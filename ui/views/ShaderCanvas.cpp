#include "ui/views/ShaderCanvas.h"

#include "core/view/looks/ColourImages.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/PanePainter.h"

#include <QFile>
#include <QSinglePointEvent>
#include <QVBoxLayout>

namespace texelscope {
namespace {

/// A transparent widget for the annotations. A painter on the OpenGL canvas itself would not be antialiased.
class AnnotationLayer final : public QWidget {
public:
    explicit AnnotationLayer(const ShaderCanvas& canvas) : m_canvas(&canvas) {
        setAttribute(Qt::WA_TransparentForMouseEvents);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        PanePainter painter(*this, size());
        m_canvas->annotate(painter);
    }

private:
    const ShaderCanvas* m_canvas;
};

QByteArray shaderFile(const QString& name) {
    QFile file(":/shaders/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

template <class Scalar>
Scalar forQt(Scalar value) {
    return value;
}
QVector3D forQt(const Float3& vector) {
    return {vector.x, vector.y, vector.z};
}
QVector4D forQt(const std::array<float, 4>& vector) {
    return {vector[0], vector[1], vector[2], vector[3]};
}
QMatrix3x3 forQt(const Vector3<Float3>& columns) {
    return QMatrix3x3(sameBits<std::array<float, 9>>(columns).data()).transposed();
}

/// A fragment shader's source, with Colouring.glsl spliced in. GLSL 3.30 has no #include of its own.
QByteArray fragmentSource(const QString& shader, const std::string& ocio) {
    const QByteArray ocioDisplayed =
        QByteArray::fromStdString(ocio.empty() ? "vec4 throughOcio(vec4 light) { return light; }" : ocio) +
        "\nvec3 ocioDisplayed(Curve curve, vec3 light) { return throughOcio(vec4(light, 1.0)).rgb; }\n";
    return shaderFile(shader + ".frag")
        .replace("#include \"Colouring.glsl\"", shaderFile("Colouring.glsl") + ocioDisplayed)
        .replace("#include \"core/kernels/drawing/LabelColour.glsl\"", shaderFile("LabelColour.glsl"));
}

}  // namespace

ShaderCanvas::ShaderCanvas(Workbench& bench) : m_bench(&bench), m_annotations(new AnnotationLayer(*this)) {
    setMinimumSize(120, 90);
    setMouseTracking(true);
    setFocusPolicy(Qt::WheelFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
    auto* const over = new QVBoxLayout(this);
    over->setContentsMargins({});
    over->addWidget(m_annotations);
    connect(&bench.flow, &Flow::traced, this, &ShaderCanvas::redraw);
    connect(&bench.measurer, &Measurer::changed, this, &ShaderCanvas::redraw);
}

ShaderCanvas::~ShaderCanvas() {
    releaseGL();
}

void ShaderCanvas::redraw() {
    update();
    m_annotations->update();
}

QPointF ShaderCanvas::pixelOf(const QSinglePointEvent& event) const {
    return event.position() * devicePixelRatio();
}

bool ShaderCanvas::event(QEvent* event) {
    if (event->type() == QEvent::Enter || event->type() == QEvent::FocusIn) Q_EMIT entered();
    if (event->type() == QEvent::Enter || event->type() == QEvent::Leave) redraw();
    return QOpenGLWidget::event(event);
}

void ShaderCanvas::initializeGL() {
    initializeOpenGLFunctions();
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &ShaderCanvas::releaseGL);
    m_noVertices.create();
    glGenTextures(1, &m_colourMap);
    glBindTexture(GL_TEXTURE_2D, m_colourMap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    m_colourMapName.clear();
    glGenSamplers(1, &m_sampler);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
}

void ShaderCanvas::releaseGL() {
    if (m_sampler == 0) return;
    makeCurrent();
    disconnect(context(), nullptr, this, nullptr);
    glDeleteTextures(1, &m_colourMap);
    glDeleteSamplers(1, &m_sampler);
    m_sampler = 0;
    m_noVertices.destroy();
    m_programs.clear();
    m_ocioTables.clear();
    doneCurrent();
}

void ShaderCanvas::paintGL() {
    if (std::exchange(m_paintedViewport, viewport()) != viewport()) Q_EMIT viewportChanged();
    const QColor& background = theme().canvas;
    glClearColor(background.redF(), background.greenF(), background.blueF(), 1);
    glClear(GL_COLOR_BUFFER_BIT);
    const QOpenGLVertexArrayObject::Binder binder(&m_noVertices);
    m_paintedFrame = newestFrame();
    if (m_paintedFrame) paintPicture();
    glDisable(GL_BLEND);
    glActiveTexture(GL_TEXTURE0);
}

QOpenGLShaderProgram& ShaderCanvas::use(const QString& shader, const QString& vertexShader,
                                        const OcioTransform* ocio) {
    const auto [entry, isNew] = m_programs.try_emplace({shader, ocio});
    QOpenGLShaderProgram& program = entry->second;
    if (isNew) {
        const OcioShader made = ocio != nullptr ? ocio->shader() : OcioShader();
        m_ocioTables.try_emplace(ocio, made);
        program.addShaderFromSourceFile(QOpenGLShader::Vertex, ":/shaders/" + vertexShader + ".vert");
        if (const QString geometry = ":/shaders/" + shader + ".geom"; QFile::exists(geometry))
            program.addShaderFromSourceFile(QOpenGLShader::Geometry, geometry);
        program.addShaderFromSourceCode(QOpenGLShader::Fragment, fragmentSource(shader, made.source));
        if (!program.link())
            m_bench->messages.post(
                {Severity::Error,
                 tr("A view cannot be shown, because OpenGL refuses its shader: %1").arg(program.log())});
    }
    program.bind();
    m_ocioTables.at(ocio).bindTo(program);
    return program;
}

void ShaderCanvas::setUniforms(QOpenGLShaderProgram& program, const Uniforms& uniforms) {
    for (const Uniform& uniform : uniforms)
        std::visit([&](const auto& value) { program.setUniformValue(uniform.name.c_str(), forQt(value)); },
                   uniform.value);
}

void ShaderCanvas::paintPaths(const Item& item, const PathLook& look) {
    for (const std::optional<Flow::Traced>* const traced :
         {&m_bench->flow.streamlines(), &m_bench->flow.particles()}) {
        if (!*traced) continue;
        const auto& [request, vertices, report] = **traced;
        QOpenGLShaderProgram& program = use("paths", "paths");
        program.setUniformValue("toPixels", look.toPixels);
        program.setUniformValue("paneSize", QSizeF(viewport()));
        program.setUniformValue("lineWidth", static_cast<float>(1.2 * devicePixelRatio()));
        program.setUniformValue("hasTails", static_cast<int>(request.paths.areParticles()));
        setUniforms(program, pathUniforms(item, request.paths, look.inVolume));
        glActiveTexture(GL_TEXTURE0);
        glBindSampler(0, 0);
        if (look.inVolume) bindColourMap(std::string(pathColourMap));
        glViewport(0, 0, viewport().width(), viewport().height());
        glEnable(GL_SCISSOR_TEST);
        glScissor(look.clip.x(), viewport().height() - look.clip.y() - look.clip.height(), look.clip.width(),
                  look.clip.height());
        glBindBuffer(GL_ARRAY_BUFFER, vertices->name());
        glEnableVertexAttribArray(0);
        glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
        // The shader's colours are not multiplied by their alpha.
        glEnable(GL_BLEND);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        glDrawArrays(GL_LINES, 0, static_cast<GLsizei>(request.paths.vertices()));
        glDisableVertexAttribArray(0);
        glDisable(GL_SCISSOR_TEST);
        vertices->fenceReads();
    }
}

void ShaderCanvas::bindColourMap(const std::string& name) {
    glBindTexture(GL_TEXTURE_2D, m_colourMap);
    if (std::exchange(m_colourMapName, name) != name)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 256, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     colourMapImage(name).constBits());
}

void ShaderCanvas::fill(const QRect& pixels) {
    glViewport(pixels.x(), viewport().height() - pixels.y() - pixels.height(), pixels.width(),
               pixels.height());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void ShaderCanvas::startBlending() {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

}  // namespace texelscope
