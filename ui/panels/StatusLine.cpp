#include "ui/panels/StatusLine.h"

#include "core/view/Wording.h"
#include "core/view/looks/Theme.h"
#include "ui/controls/Controls.h"

#include <QProgressBar>

namespace texelscope {
namespace {

bool isSlow(const Jobs::Running& job) {
    constexpr int patience = 200;
    return !job.order.label.isEmpty() && job.age.hasExpired(patience);
}

}  // namespace

StatusLine::StatusLine(Document& document, Renderer& renderer, VolumeRenderer& volumeRenderer,
                       Hardware& hardware, Probe& probe, Jobs& jobs)
    : m_renderer(&renderer), m_volumeRenderer(&volumeRenderer), m_hardware(&hardware), m_jobs(&jobs),
      m_activity(quietLabel()), m_progress(new QProgressBar), m_path(quietLabel()) {
    setSizeGripEnabled(false);
    setContentsMargins(8, 0, 8, 0);
    QLabel* const place = described(
        quietLabel(), tr("Position"),
        tr("The texel under the cursor, or else under the crosshair, and where it is in the world"));
    QLabel* const values = described(plainLabel(), tr("Value"), tr("Its exact value (Ctrl+C copies it)"));
    for (QLabel* label : {place, values}) label->setFont(numberFont());
    values->setIndent(14);
    QLabel* const unit = described(quietLabel(), tr("Unit"), tr("The unit of the values"));
    // Whatever does not fit is cut off, and never makes the window wider.
    for (QLabel* label : {place, values, unit}) label->setMinimumWidth(1);
    values->setMinimumHeight(22);
    QLabel* const overlaid = described(plainLabel(), tr("Overlaid values"),
                                       tr("The value of each layer there, and of each item beside this one"));
    overlaid->setFont(numberFont());
    overlaid->setIndent(8);
    overlaid->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    // A widget that is not permanent would be hidden by the empty status tips of menus.
    addPermanentWidget(row({{place, 0}, {values, 0}, {unit, 0}, {overlaid, 1}}), 1);

    describe(*m_progress, tr("Progress"), tr("How far the work has come"));
    m_progress->setFixedWidth(110);
    m_progress->setTextVisible(false);
    QToolButton* const cancel = iconButton("x-lg", tr("Cancel"), tr("Cancel this work"));
    m_busy = row({{m_activity, 0}, {m_progress, 0}, {cancel, 0}});
    addPermanentWidget(m_busy);
    m_busy->hide();
    m_path->setAccessibleName(tr("Device and display path"));
    addPermanentWidget(m_path);

    connect(&probe, &Probe::changed, this, [=, &document, &probe] {
        place->setText(probe.place());
        values->setText(probe.values().section('\n', 0, 0));
        overlaid->setText(probe.values().section('\n', 1).replace('\n', "    "));
        unit->setText(document.current() != nullptr ? qt(document.current()->dataset->valueUnit) : "");
    });
    connect(&hardware, &Hardware::described, this, &StatusLine::showPath);
    connect(&renderer, &Renderer::rendered, this, &StatusLine::showPath);
    connect(&volumeRenderer, &VolumeRenderer::rendered, this, &StatusLine::showPath);
    connect(cancel, &QToolButton::clicked, this, &StatusLine::cancelSlowJobs);
    connect(&m_watch, &QTimer::timeout, this, &StatusLine::showProgress);
    m_watch.start(100);
}

void StatusLine::showPath() {
    const auto& state = m_hardware->state();
    if (!state) return;
    QStringList parts{qt(state->inUse.processor), qt(state->inUse.name).toUpper()};
    QString tip = qt(state->whyNotGpu);
    const std::optional<Renderer::Report>& ofVolume = m_volumeRenderer->report();
    const bool showsSlices = m_renderer->isInUse() || !ofVolume;
    if (const auto& report = showsSlices ? m_renderer->report() : ofVolume) {
        parts << qt(displayPathNames.at(static_cast<std::size_t>(report->path)))
              << durationText(report->milliseconds);
        tip += report->path == DisplayPath::Interop
                   ? tr("Kernels draw straight into OpenGL's textures.")
                   : tr(" Views are copied to OpenGL through host memory. %1").arg(qt(report->whyCopy));
        tip = tip.trimmed() + (showsSlices ? tr(" The time is that of the last slices drawn.")
                                           : tr(" The time is that of the last frame."));
    }
    m_path->setText(parts.join(" · "));
    m_path->setToolTip(plainTip(tip));
}

void StatusLine::showProgress() {
    const auto& running = m_jobs->running();
    const auto slow = std::ranges::find_if(running, [](const auto& entry) { return isSlow(entry.second); });
    m_busy->setVisible(slow != running.end());
    if (slow == running.end()) return;
    m_activity->setText(fontMetrics().elidedText(slow->second.order.label, Qt::ElideMiddle, 220));
    m_progress->setValue(qRound(100 * slow->second.order.terms.task.progress()));
}

void StatusLine::cancelSlowJobs() {
    for (const auto& entry : m_jobs->running())
        if (isSlow(entry.second)) entry.second.order.terms.task.cancel();
}

}  // namespace texelscope
