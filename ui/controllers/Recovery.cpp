#include "ui/controllers/Recovery.h"

#include "core/backend/KernelWatch.h"
#include "core/view/Wording.h"

namespace texelscope {

Recovery::Recovery(StackEditor& stacks, Hardware& hardware, Messages& messages)
    : m_stacks(&stacks), m_hardware(&hardware), m_messages(&messages) {
    connect(&m_watch, &QTimer::timeout, this, &Recovery::watchKernels);
    connect(&hardware, &Hardware::switched, this, [this] { m_isMoving = false; });
    m_watch.start(200);
}

void Recovery::watchKernels() {
    const std::optional<std::filesystem::path> overdue = KernelWatch::instance().overdue();
    const QString text =
        overdue ? tr("%1 has run for over %2 seconds, and the views wait for it. If it never ends, switch it "
                     "off and go on with the CPU.")
                      .arg(qtPath(overdue->filename()))
                      .arg(KernelWatch::patience.count())
                : QString();
    if (text == m_overdueText) return;
    m_messages->dismiss(std::exchange(m_overdueText, text));
    if (overdue)
        m_messages->post(
            {Severity::Warning, text, tr("Switch it off"), [] { KernelWatch::instance().giveUp(); }});
}

void Recovery::recoverFrom(const std::exception_ptr& deviceLost) {
    QString text = tr("%1 The CPU has taken over.").arg(textOf(deviceLost));
    if (const std::optional<KernelWatch::Fault> fault = KernelWatch::instance().takeFault()) {
        m_culprit = fault->path;
        m_stacks->rewrite([&](StackEntry& entry) {
            if (entry.step.filter->kernel && entry.step.filter->kernel->path == fault->path)
                entry.enabled = false;
        });
        text = tr("%1 That step is switched off, and the CPU has taken over.").arg(qt(fault->message));
    } else if (m_isMoving) {
        return;  // Every job that was queued fails too.
    }
    const bool isOnGpu = !m_hardware->state() || m_hardware->state()->inUse.device;
    if (isOnGpu && !std::exchange(m_isMoving, true)) m_hardware->use(std::nullopt);
    m_messages->post({Severity::Error, text, tr("Restart"), [this] { Q_EMIT restartAsked(); }});
}

}  // namespace texelscope
