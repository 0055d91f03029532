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

StatusLine::StatusLine(Workbench& bench)
    : m_bench(&bench), m_activity(quietLabel()), m_progress(new QProgressBar), m_path(quietLabel()) {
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
    for (QLabel* label : {place, values}) label->setMinimumWidth(1);
    unit->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    values->setMinimumHeight(22);
    // A widget that is not permanent would be hidden by the empty status tips of menus.
    QLabel* const overlaid =
        described(plainLabel(), tr("Overlaid values"), tr("The value of each overlay there"));
    overlaid->setFont(numberFont());
    overlaid->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* const readout = new QWidget;
    auto* const lines = new QVBoxLayout(readout);
    lines->setContentsMargins({});
    lines->setSpacing(0);
    lines->addWidget(row({{place, 0}, {values, 0}, {unit, 1}}));
    lines->addWidget(overlaid);
    overlaid->hide();
    addPermanentWidget(readout, 1);

    describe(*m_progress, tr("Progress"), tr("How far the work has come"));
    m_progress->setFixedWidth(110);
    m_progress->setTextVisible(false);
    QToolButton* const cancel = iconButton("x-lg", tr("Cancel"), tr("Cancel this work"));
    m_busy = row({{m_activity, 0}, {m_progress, 0}, {cancel, 0}});
    addPermanentWidget(m_busy);
    m_busy->hide();
    m_path->setAccessibleName(tr("Device and display path"));
    addPermanentWidget(m_path);

    connect(&bench.probe, &Probe::changed, this, [=, &bench] {
        place->setText(bench.probe.place());
        values->setText(bench.probe.values().section('\n', 0, 0));
        overlaid->setText(bench.probe.values().section('\n', 1));
        overlaid->setVisible(!overlaid->text().isEmpty());
        unit->setText(bench.document.current() != nullptr ? qt(bench.document.current()->dataset->valueUnit)
                                                          : "");
    });
    connect(&bench.hardware, &Hardware::described, this, &StatusLine::showPath);
    connect(&bench.renderer, &Renderer::rendered, this, &StatusLine::showPath);
    connect(&bench.volumeRenderer, &VolumeRenderer::rendered, this, &StatusLine::showPath);
    connect(cancel, &QToolButton::clicked, this, &StatusLine::cancelSlowJobs);
    connect(&m_watch, &QTimer::timeout, this, &StatusLine::showProgress);
    m_watch.start(100);
}

void StatusLine::showPath() {
    const auto& state = m_bench->hardware.state();
    if (!state) return;
    QStringList parts{qt(state->inUse.processor), qt(state->inUse.name).toUpper()};
    QString tip = qt(state->whyNotGpu);
    const std::optional<Renderer::Report>& ofVolume = m_bench->volumeRenderer.report();
    const bool showsSlices = m_bench->renderer.isInUse() || !ofVolume;
    if (const auto& report = showsSlices ? m_bench->renderer.report() : ofVolume) {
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
    const auto& running = m_bench->jobs.running();
    const auto slow = std::ranges::find_if(running, [](const auto& entry) { return isSlow(entry.second); });
    m_busy->setVisible(slow != running.end());
    if (slow == running.end()) return;
    m_activity->setText(fontMetrics().elidedText(slow->second.order.label, Qt::ElideMiddle, 220));
    m_progress->setValue(qRound(100 * slow->second.order.terms.task.progress()));
}

void StatusLine::cancelSlowJobs() {
    for (const auto& entry : m_bench->jobs.running())
        if (isSlow(entry.second)) entry.second.order.terms.task.cancel();
}

}  // namespace texelscope
