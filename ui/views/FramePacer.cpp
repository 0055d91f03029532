#include "ui/views/FramePacer.h"

#include "ui/views/ViewArea.h"

#include <QCoreApplication>
#include <QScopedValueRollback>

namespace texelscope {

FramePacer::FramePacer(Workbench& bench, ViewArea& views)
    : QObject(&views), m_bench(&bench), m_views(&views) {
    m_patience.setSingleShot(true);
    m_patience.setInterval(40);
    bench.player.hasBeenSeen = [&views](std::int64_t frame) {
        return std::ranges::all_of(views.panesInSight(),
                                   [&](int pane) { return views.canvas(pane).paintedFrame() == frame; });
    };
    connect(&m_patience, &QTimer::timeout, this, &FramePacer::paint);
    connect(&bench.renderer, &Renderer::rendered, this, &FramePacer::take);
    connect(&bench.volumeRenderer, &VolumeRenderer::rendered, this, &FramePacer::take);
    connect(&bench.painter, &LabelPainter::applied, this, &FramePacer::take);
    connect(&bench.flow, &Flow::traced, this, &FramePacer::take);
    const auto watch = [this] { m_views->window()->installEventFilter(this); };
    connect(&bench.player, &Player::changed, this, watch);
    connect(&bench.live, &LiveItems::busyChanged, this, watch);
    connect(&bench.painter, &LabelPainter::busyChanged, this, watch);
}

bool FramePacer::isPacing() const {
    return m_bench->player.isPlaying() || m_bench->live.isBusy() || m_bench->painter.isBusy();
}

bool FramePacer::isReady() const {
    if (!m_bench->player.isPlaying())
        return !m_bench->painter.isWorking() && !m_views->isAboutToRequest() &&
               !m_bench->renderer.isDrawing() && !m_bench->volumeRenderer.isDrawing();
    const std::int64_t frame = m_bench->document.current()->view.subresource.frame;
    const std::optional<Flow::Traced>& streamlines = m_bench->flow.streamlines();
    return (!streamlines || streamlines->request.field.subresource.frame == frame) &&
           std::ranges::all_of(m_views->panesInSight(),
                               [&](int pane) { return m_views->canvas(pane).newestFrame() == frame; });
}

bool FramePacer::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::UpdateRequest || m_isPainting || !isPacing() || isReady()) return false;
    if (!m_patience.isActive()) m_patience.start();
    return true;
}

void FramePacer::take() {
    if (!isPacing() || !isReady()) return;
    // If the next frame is due already, the worker draws it while this one is painted.
    if (m_bench->player.isPlaying() && m_bench->player.advanceIfDue())
        m_views->request();
    else if (!m_patience.isActive())
        return;
    paint();
}

void FramePacer::paint() {
    const QScopedValueRollback painting(m_isPainting, true);
    m_patience.stop();
    QEvent request(QEvent::UpdateRequest);
    QCoreApplication::sendEvent(m_views->window(), &request);
}

}  // namespace texelscope
