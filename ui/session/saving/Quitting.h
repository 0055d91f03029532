#pragma once

#include "ui/session/saving/Workspaces.h"

#include <QTimer>

namespace texelscope {

/// Asks before quitting would stop an export or lose unsaved work.
class Quitting : public QObject {
    Q_OBJECT

public:
    Quitting(Document& document, Workspaces& workspaces, Jobs& jobs, Messages& messages);

    /// Whether there is nothing to ask or to wait for.
    bool isHarmless() const;
    void confirm(const Workspaces::Then& quit);
    /// Confirms a restart, which carries over all that a workspace can hold.
    void confirmRestart(const Workspaces::Then& restart);

private:
    QStringList runningExports() const;
    void confirmExports(const Workspaces::Then& then);

    Document* m_document;
    Workspaces* m_workspaces;
    Jobs* m_jobs;
    Messages* m_messages;
    /// Runs while the window waits for its exports.
    QTimer m_poll;
    Workspaces::Then m_afterExports;
    /// Counts the warnings and errors.
    int m_troubles = 0;
};

}  // namespace texelscope
