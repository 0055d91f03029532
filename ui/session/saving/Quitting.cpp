#include "ui/session/saving/Quitting.h"

namespace texelscope {

Quitting::Quitting(Document& document, Workspaces& workspaces, Jobs& jobs, Messages& messages)
    : m_document(&document), m_workspaces(&workspaces), m_jobs(&jobs), m_messages(&messages) {
    m_poll.setInterval(100);
    connect(&m_poll, &QTimer::timeout, this, [this] {
        if (!runningExports().isEmpty()) return;
        m_poll.stop();
        std::exchange(m_afterExports, {})();
    });
    // The window stays if an export has failed, or has a warning to be read.
    connect(&messages, &Messages::posted, this, [this](Severity severity) {
        if (severity == Severity::Notice) return;
        ++m_troubles;
        m_poll.stop();
    });
}

QStringList Quitting::runningExports() const {
    QStringList labels;
    for (const auto& [id, job] : m_jobs->running())
        if (job.order.isExport) labels << job.order.label;
    return labels;
}

bool Quitting::isHarmless() const {
    return runningExports().isEmpty() && !m_workspaces->isSaving() && !m_workspaces->isModified();
}

void Quitting::confirm(const Workspaces::Then& quit) {
    confirmExports([this, quit] { m_workspaces->confirmQuitting(quit); });
}

void Quitting::confirmRestart(const Workspaces::Then& restart) {
    confirmExports([this, restart] {
        std::vector<int> ids = m_document->ids();
        std::erase_if(ids, [this](int id) { return !m_document->find(id)->isLive(); });
        m_workspaces->confirmClosing(ids, restart);
    });
}

void Quitting::confirmExports(const Workspaces::Then& then) {
    m_poll.stop();
    const QStringList exports = runningExports();
    if (exports.isEmpty()) {
        then();
        return;
    }
    const auto wait = [this, then, troubles = m_troubles] {
        if (troubles != m_troubles) return;
        m_afterExports = then;
        m_poll.start();
        m_messages->post({Severity::Notice, tr("Texelscope will quit when the export has finished."),
                          tr("Stay"), [this] { m_poll.stop(); }});
    };
    m_messages->ask(
        {tr("Finish the export before quitting?\n\n%1\n\nAn export that is discarded writes no file.")
             .arg(shortList(exports)),
         tr("&Finish"), wait, tr("&Discard"), then});
}

}  // namespace texelscope
