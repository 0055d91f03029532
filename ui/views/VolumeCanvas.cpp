#include "ui/views/VolumeCanvas.h"

#include "core/scene/items/ItemObjects.h"
#include "ui/views/PaneGestures.h"

#include <QApplication>
#include <QMouseEvent>

namespace texelscope {
namespace {

constexpr std::string_view pickKey = "pick";

/// Shifts and scales the transfer function's places, as the same drag does to the range in a slice.
void dragPlaces(ViewState& view, const QPointF& step) {
    const std::vector<double*> places = view.transfer.placesFor(view.rendering.mode);
    double least = view.transfer.followsRange ? 0.5 : 500;
    if (view.transfer.matter == TransferFunction::Matter::SignedDistance)
        least = view.valueTone.range.width() / 4;
    const ValueRange before{*places.front(), places.size() > 1 ? *places.back() : *places.front() + least};
    const ValueRange after = draggedRange(before, places.size() > 1 ? step : QPointF(0, step.y()));
    if (after.width() < least / 1000) return;
    for (double* const place : places)
        *place = after.low + ((*place - before.low) * after.width() / before.width());
}

}  // namespace

VolumeCanvas::VolumeCanvas(Workbench& bench) : ShaderCanvas(bench) {
    setAccessibleName(tr("3D view"));
    connect(&bench.volumeRenderer, &VolumeRenderer::rendered, this, &ShaderCanvas::redraw);
}

std::optional<std::int64_t> VolumeCanvas::newestFrame() const {
    const std::optional<VolumeRenderer::Frame>& frame = bench().volumeRenderer.frame();
    const Item* const item = bench().document.current();
    if (!frame || item == nullptr || frame->itemId != item->id) return std::nullopt;
    return frame->subresource.frame;
}

void VolumeCanvas::paintPicture() {
    const std::optional<VolumeRenderer::Frame>& frame = bench().volumeRenderer.frame();
    const Item& item = *bench().document.current();
    QOpenGLShaderProgram& program = use("volume");
    program.setUniformValue("pictureSize", QSizeF(frame->size));
    program.setUniformValue("paneSize", QSizeF(viewport()));
    glSamplerParameteri(sampler(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glBindSampler(0, sampler());
    glBindTexture(GL_TEXTURE_2D, frame->texture->name());
    startBlending();
    fill({{}, viewport()});
    glBindTexture(GL_TEXTURE_2D, 0);
    frame->texture->fenceReads();
    if (!frame->depthTexture) return;

    QOpenGLShaderProgram& paths = use("paths", "paths");
    setUniforms(paths, {{"hasDepths", 1}, {"depths", 1}, {"volumeRadius", static_cast<float>(volumeRadius)}});
    paths.setUniformValue("depthsSize", QSizeF(frame->size));
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, frame->depthTexture->name());
    paintPaths(item, {item, layoutOf(item), viewport()});
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, 0);
    frame->depthTexture->fenceReads();
}

void VolumeCanvas::annotate(PanePainter& painter) const {
    const std::optional<VolumeRenderer::Frame>& frame = bench().volumeRenderer.frame();
    if (const Item* const item = bench().document.current())
        annotateVolume(painter, *item, viewport(), frame ? frame->reduction : std::nullopt,
                       frame ? frame->depths.get() : nullptr);
}

std::optional<AxisEnd> VolumeCanvas::endNear(const std::vector<AxisEnd>& ends, const QPointF& pixel) const {
    std::optional<AxisEnd> nearest;
    for (const AxisEnd& end : ends)
        if (QLineF(end.pixel, pixel).length() < 9 * devicePixelRatio()) nearest = end;
    return nearest;
}

std::optional<AxisEnd> VolumeCanvas::knobNear(const QPointF& pixel) const {
    return endNear(markerKnobs(layoutOf(*bench().document.current()), viewport(), devicePixelRatio()), pixel);
}

void VolumeCanvas::mousePressEvent(QMouseEvent* event) {
    const Item* const item = bench().document.current();
    if (item == nullptr) return;
    m_last = pixelOf(*event);
    m_pinnedBeforeClick = item->pinned();
    const std::optional<AxisEnd> side = endNear(cropHandles(*item, layoutOf(*item)), m_last);
    if (event->button() == Qt::RightButton)
        m_drag = Drag::Window;
    else if (event->button() == Qt::MiddleButton || m_spaceHeld || event->modifiers() == Qt::ShiftModifier)
        m_drag = Drag::Pan;
    else
        m_drag = side ? Drag::Crop : Drag::Click;
    m_side = side.value_or(AxisEnd());
}

void VolumeCanvas::mouseMoveEvent(QMouseEvent* event) {
    const Item* const item = bench().document.current();
    if (item == nullptr) return;
    const QPointF pixel = pixelOf(*event);
    const QPointF step = pixel - m_last;
    if (event->buttons() == Qt::NoButton) m_drag = Drag::None;
    if (m_drag == Drag::Click && step.manhattanLength() < 4 * devicePixelRatio()) return;
    if (m_drag == Drag::Click) m_drag = Drag::Orbit;
    m_last = pixel;
    switch (m_drag) {
    case Drag::Orbit: orbitBy(step * 0.45 / devicePixelRatio()); break;
    case Drag::Crop: dragCropSide(pixel); break;
    case Drag::Window: dragTransfer(step / devicePixelRatio()); break;
    case Drag::Pan:
        bench().document.edit([&](ViewState& view) { view.framing.orbit = layoutOf(*item).pannedBy(step); });
        break;
    default:
        setCursor(knobNear(pixel) || endNear(cropHandles(*item, layoutOf(*item)), pixel)
                      ? Qt::PointingHandCursor
                      : Qt::ArrowCursor);
    }
}

void VolumeCanvas::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(m_drag, Drag::None) != Drag::Click || bench().document.current() == nullptr) return;
    if (const std::optional<AxisEnd> knob = knobNear(m_last))
        bench().document.editItem([&](Item& item) {
            // The knob that already points at the eye hides the opposite one.
            const bool isFacing = std::abs(layoutOf(item).directionOf(knob->axis).z) > 0.999;
            lookFrom(item, knob->axis, knob->high != isFacing ? 1 : -1);
        });
    else
        pick(m_last, event->modifiers().testFlag(Qt::ControlModifier));
}

void VolumeCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
    if (bench().document.current() == nullptr) return;
    if (event->button() != Qt::LeftButton || knobNear(pixelOf(*event))) {
        mousePressEvent(event);
        return;
    }
    bench().jobs.abandon(pickKey);
    bench().document.editItem([this](Item& item) {
        item.pin(m_pinnedBeforeClick);
        std::optional<int>& sole = item.view.framing.soleAxis;
        sole = sole ? std::nullopt : std::optional(volumePane);
    });
}

void VolumeCanvas::wheelEvent(QWheelEvent* event) {
    const double notches = event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep};
    bench().document.editItem([&](Item& item) {
        Rendering& rendering = item.view.rendering;
        if (rendering.clipNormal && event->modifiers().testFlag(Qt::ControlModifier))
            rendering.clipDepth = std::clamp(rendering.clipDepth + (notches / 100), 0.0, 1.0);
        else
            item.view.framing.orbit = layoutOf(item).zoomedBy(std::pow(1.2, notches), pixelOf(*event));
    });
}

void VolumeCanvas::keyPressEvent(QKeyEvent* event) {
    constexpr double degrees = 15;
    switch (event->key()) {
    case Qt::Key_Left: orbitBy({-degrees, 0}); break;
    case Qt::Key_Right: orbitBy({degrees, 0}); break;
    case Qt::Key_Up: orbitBy({0, -degrees}); break;
    case Qt::Key_Down: orbitBy({0, degrees}); break;
    default: ShaderCanvas::keyPressEvent(event);
    }
}

/// Orbits so that the near side of the volume follows the mouse, even when the view is upside down.
void VolumeCanvas::orbitBy(const QPointF& degrees) {
    bench().document.edit([&](ViewState& view) {
        Orbit& orbit = view.framing.orbit;
        orbit.yaw -= std::abs(orbit.pitch) > 90 ? -degrees.x() : degrees.x();
        orbit.pitch += degrees.y();
    });
}

void VolumeCanvas::dragTransfer(const QPointF& step) {
    bench().document.editItem([&](Item& item) {
        if (item.view.rendering.mode == RenderMode::Slice)
            editDrawnTone(item, [&](ToneMapping& tone) { tone.range = draggedRange(tone.range, step); });
        else if (!showsSurfaces(drawnItem(item)))
            editDrawnColouring(item, [&](ViewState& view) { dragPlaces(view, step); });
    });
}

void VolumeCanvas::dragCropSide(const QPointF& pixel) {
    bench().document.editItem([&](Item& item) {
        Rendering& rendering = item.view.rendering;
        const int axis = m_side.axis;

        const VolumeLayout layout = layoutOf(item);
        const Real3 side = cropSideOf(rendering, axis, m_side.high);
        const QPointF here = layout.pixelOf(side);
        const QPointF perFraction = (layout.pixelOf(side + (Transform().axes[axis] / 100)) - here) * 100;
        // An axis that points at the eye cannot be dragged along.
        const double squared = std::max(QPointF::dotProduct(perFraction, perFraction), 900.0);
        Real3 moved = side;
        moved[axis] += QPointF::dotProduct(pixel - here, perFraction) / squared;
        const double opposite =
            std::round(item.positionOf(m_side.high ? rendering.cropLow : rendering.cropHigh)[axis]);
        Real3 edge = item.positionOf(moved);
        edge[axis] = m_side.high ? std::max(std::round(edge[axis]), opposite + 1)
                                 : std::min(std::round(edge[axis]), opposite - 1);
        (m_side.high ? rendering.cropHigh : rendering.cropLow)[axis] =
            std::clamp(item.fractionOf(edge)[axis], 0.0, 1.0);
    });
}

void VolumeCanvas::pick(const QPointF& pixel, bool adds) {
    const Item& item = *bench().document.current();
    bench().jobs.compute(
        {tr("Picking"), {Priority::Loading, std::string(pickKey)}},
        [item, size = viewport(), picture = layoutOf(item).picture(), pixel](DeviceContext& context,
                                                                             const Task& task) {
            const std::optional<Real3> hit = hitAt(context, picture, pixel.x(), pixel.y(), task);
            return hit ? std::optional(VolumeLayout(item, size).positionAt(*hit)) : std::nullopt;
        },
        [&bench = bench(), image = item.image(), adds](const std::optional<Real3>& position) {
            const Item* const current = bench.document.current();
            if (!position || current == nullptr || current->image() != image) return;
            bench.document.editItem([&](Item& shown) { goTo(shown, {image.subresource, *position}); });
            Q_EMIT bench.cursor.clicked(adds);
        });
}

}  // namespace texelscope
