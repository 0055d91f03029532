#include "ui/views/SliceCanvas.h"

#include "core/view/looks/Shading.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/Annotations.h"
#include "core/view/pictures/FigurePainting.h"

#include <QVector3D>

namespace texelscope {

namespace {

enum TextureUnitNumber : std::uint8_t { ValuesUnit, CoarserUnit, CubeUnit, ColourMapUnit };

QMatrix3x3 matrixOfColumns(const Vector3<Real3>& columns) {
    QMatrix3x3 matrix;
    for (int column = 0; column < 3; ++column)
        for (int row = 0; row < 3; ++row) matrix(row, column) = static_cast<float>(columns[column][row]);
    return matrix;
}

}  // namespace

const PaneFrame* SliceCanvas::frame() const {
    const PaneFrame* const newest = bench().renderer.frame(m_axis);
    const Item* const item = bench().document.current();
    return newest != nullptr && item != nullptr && newest->request.itemId == item->id ? newest : nullptr;
}

void SliceCanvas::annotate(PanePainter& painter) const {
    const PaneFrame* const shown = frame();
    if (shown == nullptr) return;
    const Item& item = *bench().document.current();
    annotateSlices(painter, item, layoutOf(item), *shown, bench().analysis.nonFiniteKinds());
    for (const Tile& tile : shown->request.tiles)
        paintHandles(painter, item, tile, bench().measurer.selected(),
                     underMouse() && !bench().measurer.tool());
}

std::optional<std::int64_t> SliceCanvas::newestFrame() const {
    if (frame() == nullptr) return std::nullopt;
    const std::vector<Canvas>& canvases = frame()->request.canvases;
    return (canvases.empty() ? bench().document.current()->view.subresource
                             : canvases.front().patches.front().image.subresource)
        .frame;
}

void SliceCanvas::paintPicture() {
    const PaneFrame* const shown = frame();
    if (shown->textures.empty()) return;
    const Item& item = *bench().document.current();
    m_program = &use("slice");
    setUniforms(item, *shown);
    if (shown->request.isPanorama())
        paintPanorama(item, *shown);
    else
        paintTiles(item, *shown);
    for (std::size_t index = 0; const auto& [id, canvas] : shown->request.overlays) {
        const auto overlay = std::ranges::find(item.view.overlays, id, &Overlay::itemId);
        const GlResource& values = *shown->overlays[index++];
        if (overlay != item.view.overlays.end()) paintOverlay(*overlay, shown->request.tiles, values);
    }
    for (const auto& texture : shown->textures) texture->fenceReads();
    if (!shown->request.tiles.empty()) paintPaths(item, {item, shown->request.tiles.front()});
    Q_EMIT paintedSlice();
}

void SliceCanvas::paintOverlay(const Overlay& overlay, const std::vector<Tile>& tiles,
                               const GlResource& values) {
    m_program = &use("overlay");
    for (const auto& [name, value] : {std::pair("paneHeight", static_cast<double>(viewport().height())),
                                      {"opacity", overlay.opacity},
                                      {"low", overlay.tone.range.low},
                                      {"width", overlay.tone.range.width()}})
        m_program->setUniformValue(name, static_cast<float>(value));
    for (const auto& [name, value] : {std::pair<const char*, int>("values", ValuesUnit),
                                      {"colourMap", ColourMapUnit},
                                      {"hidesLow", overlay.hidesLow},
                                      {"isLabels", overlay.style != Overlay::Style::Values},
                                      {"outline", outlineWidth(overlay, devicePixelRatio())}})
        m_program->setUniformValue(name, value);
    glActiveTexture(GL_TEXTURE0 + ColourMapUnit);
    bindColourMap(overlay.tone.colourMap);
    glActiveTexture(GL_TEXTURE0 + ValuesUnit);
    glBindTexture(GL_TEXTURE_2D, values.name());
    startBlending();
    for (const Tile& tile : tiles) {
        const QRect drawn = tile.covered();
        glUniform4i(m_program->uniformLocation("drawn"), drawn.left(), drawn.top(), drawn.right(),
                    drawn.bottom());
        fill(drawn);
    }
    glBindTexture(GL_TEXTURE_2D, 0);
    values.fenceReads();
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
        fill(tile.covered());
    }
    bind(0, 0);
}

void SliceCanvas::paintPanorama(const Item& item, const PaneFrame& frame) {
    const bool nearest = item.view.sampling.sampler.interpolation == Interpolation::Nearest;
    glSamplerParameteri(sampler(), GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(sampler(), GL_TEXTURE_MIN_FILTER,
                        nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glSamplerParameteri(sampler(), axis, GL_CLAMP_TO_EDGE);
    glBindSampler(CubeUnit, sampler());
    m_program->setUniformValue("cubeLevel", static_cast<float>(panoramaLevel(item)));

    const PaneLayout layout = layoutOf(item);
    for (const PaneLayout::Part& part : layout.parts()) {
        const Panorama panorama = layout.panoramaIn(part);
        m_program->setUniformValue(
            "gaze", matrixOfColumns({panorama.axes().right, panorama.axes().down, panorama.directionAt({})}));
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
    const ToneMapping& tone = request.toneOf(item, ofReference);
    const Colouring& colouring = item.colouringOf(ofReference);
    glActiveTexture(GL_TEXTURE0 + ColourMapUnit);
    bindColourMap(tone.colourMap);
    for (const auto& [name, value] : {std::pair("low", tone.range.low),
                                      {"width", tone.range.width()},
                                      {"gamma", tone.gamma},
                                      {"opaque", request.opaqueOf(item, ofReference)}})
        m_program->setUniformValue(name, static_cast<float>(value));
    m_program->setUniformValue("encodesSrgb", static_cast<int>(tone.encodesSrgb));
    const Transform toScreen = screenColoursOf(item, request, ofReference);
    m_program->setUniformValue("toScreen", matrixOfColumns(toScreen.axes));
    setChannelDisplays(colouring, request);
}

void SliceCanvas::setChannelDisplays(const Colouring& colouring, const PaneRequest& request) {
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
    glUniform1ui(m_program->uniformLocation("absentBits"), absentBits);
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
