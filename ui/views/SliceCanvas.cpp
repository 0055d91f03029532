#include "ui/views/SliceCanvas.h"

#include "core/view/looks/Shading.h"
#include "core/view/pictures/Annotations.h"
#include "core/view/pictures/FigurePainting.h"
#include "core/view/scene/ItemObjects.h"

namespace texelscope {
namespace {

enum TextureUnitNumber : std::uint8_t { ValuesUnit, CoarserUnit, CubeUnit, ColourMapUnit };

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
    const Item item = drawnItem(*bench().document.current());
    m_program = &use("slice");
    setSources(shown->request);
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
    setUniforms(*m_program, {{"values", int{ValuesUnit}},
                             {"colourMap", int{ColourMapUnit}},
                             {"paneHeight", static_cast<float>(viewport().height())}});
    setUniforms(*m_program, overlayUniforms(overlay, devicePixelRatio()));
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
            "panoramaCamera",
            matrixOfColumns({panorama.axes().right, panorama.axes().down, panorama.directionAt({})}));
        setColouring(item, frame, part.ofReference);
        glActiveTexture(GL_TEXTURE0 + CubeUnit);
        glBindTexture(GL_TEXTURE_CUBE_MAP,
                      (part.ofReference ? frame.textures.back() : frame.textures.front())->name());
        fill(part.clip);
    }
    glBindTexture(GL_TEXTURE_CUBE_MAP, 0);
}

void SliceCanvas::setColouring(const Item& item, const PaneFrame& frame, bool ofReference) {
    glActiveTexture(GL_TEXTURE0 + ColourMapUnit);
    bindColourMap(frame.request.toneOf(item, ofReference).colourMap);
    setUniforms(*m_program, sliceUniforms(item, frame.request, ofReference));
}

void SliceCanvas::setSources(const PaneRequest& request) {
    setUniforms(*m_program, {{"values", int{ValuesUnit}},
                             {"coarser", int{CoarserUnit}},
                             {"cube", int{CubeUnit}},
                             {"colourMap", int{ColourMapUnit}},
                             {"isPanorama", request.isPanorama() ? 1 : 0},
                             {"blend", static_cast<float>(request.blend)},
                             {"paneHeight", static_cast<float>(viewport().height())},
                             {"checkSize", static_cast<float>(8 * devicePixelRatio())}});
    glUniform1ui(m_program->uniformLocation("absentBits"), absentBits);
}

}  // namespace texelscope
