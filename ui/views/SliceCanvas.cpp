#include "ui/views/SliceCanvas.h"

#include "core/scene/looks/Shading.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/Annotations.h"
#include "core/view/pictures/MeasurementPainting.h"

namespace texelscope {
namespace {

enum TextureUnitNumber : std::uint8_t { ValuesUnit, CoarserUnit, CubeUnit, ColourMapUnit };

}  // namespace

const Item* SliceCanvas::item() const {
    return m_itemId != 0 ? bench().document.find(m_itemId) : bench().document.current();
}

const PaneFrame* SliceCanvas::frame() const {
    return item() != nullptr ? bench().renderer.frame(item()->id, m_axis) : nullptr;
}

void SliceCanvas::setBrushAt(const std::optional<QPointF>& pixel) {
    if (std::exchange(m_brushAt, pixel) != pixel) redraw();
}

void SliceCanvas::annotate(PanePainter& painter) const {
    const PaneFrame* const shown = frame();
    if (shown == nullptr) return;
    const Item& own = *item();
    annotateSlices(painter, own, layoutOf(own), *shown,
                   showsCurrent() ? bench().analysis.nonFiniteKinds() : NonFiniteKinds(), m_itemId != 0);
    if (!showsCurrent()) return;
    for (const Tile& tile : shown->request.tiles)
        paintHandles(painter, own, tile, bench().measurer.selected(),
                     underMouse() && !bench().measurer.tool() && !bench().painter.tool());
    if (m_brushAt && bench().painter.hasBrush()) paintBrush(painter, own);
    if (m_itemId == 0) return;
    painter.setPen(QPen(theme().accent, 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5));
}

void SliceCanvas::paintBrush(PanePainter& painter, const Item& item) const {
    const Tile tile = layoutOf(item).currentTileAt(*m_brushAt);
    const Cut pixel = tile.plane().through(Metric(item).evenSpace() *
                                           Transform::scaling(tile.size.as<double>()).inverted());
    const double radius = bench().painter.settings().diameter / 2 / painter.ratio();
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 140), 3), QPen(Qt::white, 1)}) {
        painter.setPen(pen);
        painter.drawEllipse(*m_brushAt / painter.ratio(), radius / lengthOf(pixel.across),
                            radius / lengthOf(pixel.down));
    }
}

std::optional<std::int64_t> SliceCanvas::newestFrame() const {
    if (frame() == nullptr) return std::nullopt;
    const std::vector<Canvas>& canvases = frame()->request.canvases;
    return (canvases.empty() ? item()->view.subresource : canvases.front().patches.front().image.subresource)
        .frame;
}

void SliceCanvas::paintPicture() {
    const PaneFrame* const shown = frame();
    if (shown->textures.empty()) return;
    const Scene scene(*item());
    const Item& base = scene.base;
    if (shown->request.isPanorama())
        paintPanorama(base, *shown);
    else
        paintTiles(base, *shown);
    for (std::size_t index = 0; const auto& [id, canvas] : shown->request.layers) {
        const auto layer = std::ranges::find(scene.layers, id, &Layer::itemId);
        const GlResource& values = *shown->layers[index++];
        if (layer != scene.layers.end()) paintLayer(*layer, shown->request.tiles, values);
    }
    for (const auto& texture : shown->textures) texture->fenceReads();
    if (!shown->request.tiles.empty() && showsCurrent())
        paintPaths(base, {base, shown->request.tiles.front()});
    Q_EMIT paintedSlice();
}

/// The shaders' colours are multiplied by their alpha. `blended` does the same on the host.
void SliceCanvas::setBlending(Blending blending) {
    glEnable(GL_BLEND);
    glBlendEquation(blending == Blending::Lighten ? GL_MAX : GL_FUNC_ADD);
    glBlendFuncSeparate(blending == Blending::Multiply ? GL_DST_COLOR : GL_ONE,
                        blending == Blending::Add ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

void SliceCanvas::paintLayer(const SceneLayer& layer, const std::vector<Tile>& tiles,
                             const GlResource& values) {
    const bool hasColours = layer.style == Layer::Style::Colours;
    if (hasColours) {
        useSliceShader(*layer.item, channelsOfLayer(layer), false);
        setUniforms(*m_program, {{"isLayer", 1}, {"opacity", static_cast<float>(layer.opacity)}});
    } else {
        m_program = &use("layer");
        setSources(layer.tone.colourMap);
        setUniforms(*m_program, layerUniforms(layer, devicePixelRatio()));
    }
    glActiveTexture(GL_TEXTURE0 + ValuesUnit);
    glBindTexture(GL_TEXTURE_2D, values.name());
    setBlending(layer.blending);
    for (const Tile& tile : tiles) {
        const QRect drawn = tile.covered();
        glUniform4i(m_program->uniformLocation("drawn"), drawn.left(), drawn.top(), drawn.right(),
                    drawn.bottom());
        fill(drawn);
    }
    glBlendEquation(GL_FUNC_ADD);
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
    for (std::optional<bool> side; const Tile& tile : frame.request.tiles) {
        const std::optional<Item> alone = item.withOwnToneOf(tile.channel);
        if (std::exchange(side, tile.ofReference) != tile.ofReference || alone)
            useSliceShader(alone ? *alone : item, frame.request, tile.ofReference);
        bind(frame.textures.front()->name(), frame.textures.back()->name());
        const QRect drawn = tile.covered();
        glUniform4i(m_program->uniformLocation("drawn"), drawn.left(), drawn.top(), drawn.right(),
                    drawn.bottom());
        fill(drawn);
    }
    bind(0, 0);
}

void SliceCanvas::paintPanorama(const Item& item, const PaneFrame& frame) {
    const bool nearest = item.view.sampling.sampler.interpolation == Interpolation::Nearest;
    glSamplerParameteri(sampler(), GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    const bool isFlat = frame.request.isFlatPanorama();
    glSamplerParameteri(sampler(), GL_TEXTURE_MIN_FILTER,
                        nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glSamplerParameteri(sampler(), axis, GL_CLAMP_TO_EDGE);
    glBindSampler(CubeUnit, sampler());
    const GLuint unit = isFlat ? ValuesUnit : CubeUnit;
    const GLenum target = isFlat ? GL_TEXTURE_2D : GL_TEXTURE_CUBE_MAP;

    const PaneLayout layout = layoutOf(item);
    for (const PaneLayout::Part& part : layout.parts()) {
        const Panorama panorama = layout.panoramaIn(part);
        useSliceShader(item, frame.request, part.ofReference);
        setUniforms(*m_program, {{"interpolatesMap", nearest ? 0 : 1},
                                 {"cubeLevel", static_cast<float>(panoramaLevel(item))}});
        setUniforms(*m_program, {{"panoramaCamera", Vector3<Float3>{panorama.axes().right.as<float>(),
                                                                    panorama.axes().down.as<float>(),
                                                                    panorama.directionAt({}).as<float>()}}});

        const Canvas& map = part.ofReference ? frame.request.canvases.back() : frame.request.canvases.front();
        glUniform4i(m_program->uniformLocation("drawn"), 0, 0, map.width - 1, map.height - 1);
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(target, (part.ofReference ? frame.textures.back() : frame.textures.front())->name());
        fill(part.clip);
    }
    glBindTexture(target, 0);
}

void SliceCanvas::useSliceShader(const Item& item, const SliceRequest& request, bool ofReference) {
    m_program = &use("slice", "pane", ocioTransformOf(item, request, ofReference));
    setSources(request.toneOf(item, ofReference).colourMap);
    setUniforms(*m_program, sliceUniforms(item, request, ofReference));
    setUniforms(*m_program, {{"coarser", int{CoarserUnit}},
                             {"cube", int{CubeUnit}},
                             {"isLayer", 0},
                             {"opacity", static_cast<float>(item.view.shownOpacity())},
                             {"isPanorama", request.isPanorama() ? 1 : 0},
                             {"isFlatPanorama", request.isFlatPanorama() ? 1 : 0},
                             {"blend", static_cast<float>(request.blend)},
                             {"checkSize", static_cast<float>(8 * devicePixelRatio())}});
    glUniform1ui(m_program->uniformLocation("absentBits"), absentBits);
}

void SliceCanvas::setSources(const std::string& colourMap) {
    glActiveTexture(GL_TEXTURE0 + ColourMapUnit);
    bindColourMap(colourMap);
    setUniforms(*m_program, {{"values", int{ValuesUnit}},
                             {"colourMap", int{ColourMapUnit}},
                             {"paneHeight", static_cast<float>(viewport().height())}});
}

}  // namespace texelscope
