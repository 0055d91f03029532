#pragma once

#include "ui/workspace/Workspaces.h"

#include <QLockFile>
#include <QTimer>

namespace texelscope {

/// Keeps the state of a window in a file for as long as it is open. A file whose window is gone is the sign
/// of a crash.
class Autosave : public QObject {
    Q_OBJECT

public:
    Autosave(Workspaces& workspaces, Jobs& jobs, Messages& messages);
    /// Deletes this window's file, and those that it has offered. No job may be left.
    ~Autosave() override;

    /// Offers what crashed windows have left, and starts saving.
    void start();
    /// Writes the state for the window that is to take over from this one. Throws Error.
    std::filesystem::path saveForRestart() const;
    /// Whether a workspace is one of the program's own, and not the user's.
    static bool isOwn(const std::filesystem::path& path);

private:
    bool claim(const QString& file);
    void save();

    Workspaces* m_workspaces;
    Jobs* m_jobs;
    Messages* m_messages;
    QTimer m_delay;
    QString m_file;
    std::map<QString, QLockFile> m_claims;
};

}  // namespace texelscope
