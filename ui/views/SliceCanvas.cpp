#include "ui/views/SliceCanvas.h"

#include "core/engine/FittingRange.h"
#include "ui/style/ColourMaps.h"
#include "ui/style/Theme.h"

#include <QVector3D>

namespace texelscope {

namespace {

enum TextureUnitNumber : std::uint8_t { ValuesUnit, CoarserUnit, CubeUnit, ColourMapUnit };

}  // namespace

SliceCanvas::SliceCanvas(Workbench& bench, int axis) : m_bench(&bench), m_axis(axis) {}

SliceCanvas::~SliceCanvas() {
    releaseGL();
}

const PaneFrame* SliceCanvas::frame() const {
    const PaneFrame* const newest = m_bench->renderer.frame(m_axis);
    const Item* const item = m_bench->document.current();
    return newest != nullptr && item != nullptr && newest->request.itemId == item->id ? newest : nullptr;
}

const Tone& SliceCanvas::toneOf(const PaneFrame& frame, bool ofReference) const {
    const Item& item = *m_bench->document.current();
    return frame.request.showsError ? item.view.errorTone : item.colouringOf(ofReference).valueTone;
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
    glGenSamplers(1, &m_cubeSampler);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
}

void SliceCanvas::releaseGL() {
    if (!m_program) return;
    makeCurrent();
    disconnect(context(), nullptr, this, nullptr);
    glDeleteTextures(1, &m_colourMap);
    glDeleteSamplers(1, &m_cubeSampler);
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
    if (shown == nullptr || shown->textures.empty() || !m_program->bind()) return;

    const Item& item = *m_bench->document.current();
    setUniforms(item, *shown);
    const QOpenGLVertexArrayObject::Binder binder(&m_noVertices);
    if (shown->request.isPanorama())
        paintPanorama(item, *shown);
    else
        paintTiles(item, *shown);
    glActiveTexture(GL_TEXTURE0);
    for (const auto& texture : shown->textures) texture->fenceReads();
    Q_EMIT paintedSlice();
}

void SliceCanvas::fill(const QRect& pixels) {
    glViewport(pixels.x(), viewport().height() - pixels.y() - pixels.height(), pixels.width(),
               pixels.height());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void SliceCanvas::paintTiles(const Item& item, const PaneFrame& frame) {
    const auto bind = [this](GLuint values, GLuint coarser) {
        glActiveTexture(GL_TEXTURE0 + ValuesUnit);
        glBindTexture(GL_TEXTURE_2D, values);
        glActiveTexture(GL_TEXTURE0 + CoarserUnit);
        glBindTexture(GL_TEXTURE_2D, coarser);
    };
    bind(frame.textures.front()->name(), frame.textures.back()->name());
    for (std::optional<bool> side; const Tile& tile : frame.request.tiles) {
        if (std::exchange(side, tile.ofReference) != tile.ofReference)
            setColouring(item, frame, tile.ofReference);
        const double skew = tile.beyondEdges ? 0 : tile.skew;
        m_program->setUniformValue(
            "slanted", QVector4D(QVector2D(QPointF(tile.image.top(), tile.image.bottom())),
                                 static_cast<float>(skew), static_cast<float>(tile.shear().dy())));
        fill(tile.covered());
    }
    bind(0, 0);
}

void SliceCanvas::paintPanorama(const Item& item, const PaneFrame& frame) {
    const bool nearest = item.view.sampling.sampler.interpolation == Interpolation::Nearest;
    glSamplerParameteri(m_cubeSampler, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(m_cubeSampler, GL_TEXTURE_MIN_FILTER,
                        nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glSamplerParameteri(m_cubeSampler, axis, GL_CLAMP_TO_EDGE);
    glBindSampler(CubeUnit, m_cubeSampler);
    m_program->setUniformValue("cubeLevel", static_cast<float>(panoramaLevel(item)));

    const PaneLayout layout = layoutOf(item);
    for (const PaneLayout::Part& part : layout.parts()) {
        const Panorama panorama = layout.panoramaIn(part);
        QMatrix3x3 gaze;
        for (int column = 0;
             const Real3& vector : {panorama.axes().right, panorama.axes().down, panorama.directionAt({})}) {
            for (int row = 0; row < 3; ++row) gaze(row, column) = static_cast<float>(vector[row]);
            ++column;
        }
        m_program->setUniformValue("gaze", gaze);
        setColouring(item, frame, part.ofReference);
        glActiveTexture(GL_TEXTURE0 + CubeUnit);
        glBindTexture(GL_TEXTURE_CUBE_MAP,
                      (part.ofReference ? frame.textures.back() : frame.textures.front())->name());
        fill(part.clip);
    }
    glBindTexture(GL_TEXTURE_CUBE_MAP, 0);
}

void SliceCanvas::setColouring(const Item& item, const PaneFrame& frame, bool ofReference) {
    const PaneRequest& request = frame.request;
    const Tone& tone = toneOf(frame, ofReference);
    const Colouring& colouring = item.colouringOf(ofReference);
    glActiveTexture(GL_TEXTURE0 + ColourMapUnit);
    glBindTexture(GL_TEXTURE_2D, m_colourMap);
    if (std::exchange(m_colourMapName, tone.colourMap) != tone.colourMap)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 256, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     colourMapImage(tone.colourMap).constBits());
    const bool showsAlpha = std::ssize(request.channels) > request.colours && colouring.checkerboard;
    // Filters turn whole numbers into floats, but leave what counts as opaque.
    const double opaque = showsAlpha ? colourRange(item.original->layout.image.type).high : 0;
    for (const auto& [name, value] : {std::pair("low", tone.range.low),
                                      {"width", tone.range.width()},
                                      {"gamma", tone.gamma},
                                      {"opaque", opaque}})
        m_program->setUniformValue(name, static_cast<float>(value));
    m_program->setUniformValue("encodesSrgb", static_cast<int>(tone.encodesSrgb));
    setStains(colouring, request);
}

void SliceCanvas::setStains(const Colouring& colouring, const PaneRequest& request) {
    std::vector<QVector3D> colours;
    std::vector<QVector2D> ranges;
    for (const int channel : request.channels) {
        if (!request.isBlended || channel >= std::ssize(colouring.looks)) break;
        const auto& [rgb, range, shown] = colouring.looks[channel];
        const QColor colour(shown ? rgb : 0);
        colours.emplace_back(colour.redF(), colour.greenF(), colour.blueF());
        ranges.emplace_back(QPointF(range.low, range.width()));
    }
    m_program->setUniformValue("stains", static_cast<int>(colours.size()));
    m_program->setUniformValueArray("stainColours", colours.data(), static_cast<int>(colours.size()));
    m_program->setUniformValueArray("stainRanges", ranges.data(), static_cast<int>(ranges.size()));
}

void SliceCanvas::setUniforms(const Item& item, const PaneFrame& frame) {
    const auto setNumber = [this](const char* name, double value) {
        m_program->setUniformValue(name, static_cast<float>(value));
    };
    const auto setInteger = [this](const char* name, auto value) {
        m_program->setUniformValue(name, static_cast<int>(value));
    };
    const auto setMark = [this](const char* name, bool on, const QColor& colour) {
        m_program->setUniformValue(name, on ? colour : QColor(Qt::transparent));
    };
    const PaneRequest& request = frame.request;
    setInteger("values", ValuesUnit);
    setInteger("coarser", CoarserUnit);
    setInteger("cube", CubeUnit);
    setInteger("colourMap", ColourMapUnit);
    setInteger("isPanorama", request.isPanorama());
    setInteger("lanes", request.channels.size() > 1 ? 4 : 1);
    setInteger("largestOnly", request.showsError);
    setInteger("premultiplied", item.dataset->encoding.premultiplied);
    setNumber("blend", request.blend);
    setNumber("paneHeight", viewport().height());
    setNumber("checkSize", 8 * devicePixelRatio());

    const Marks& marks = item.view.marks;
    setMark("nanMark", marks.nan, nanColour);
    setMark("plusInfinityMark", marks.infinite, plusInfinityColour);
    setMark("minusInfinityMark", marks.infinite, minusInfinityColour);
    setMark("negativeMark", marks.negative, negativeColour);
    setMark("aboveMark", marks.clipped, aboveRangeColour);
    setMark("belowMark", marks.clipped, belowRangeColour);
}

}  // namespace texelscope
