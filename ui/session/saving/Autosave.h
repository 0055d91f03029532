#pragma once

#include "ui/session/saving/Workspaces.h"

#include <QLockFile>
#include <QTimer>

namespace texelscope {

/// Keeps the state of a window in a file for as long as it is open. A file whose window is gone is the sign
/// of a crash, and stays until the user restores or discards it.
class Autosave : public QObject {
    Q_OBJECT

public:
    Autosave(Workspaces& workspaces, Jobs& jobs, Messages& messages);
    /// Deletes this window's file. No job may be left.
    ~Autosave() override;

    /// Offers what other windows have left, and starts saving.
    void start();
    /// Whether a window that is gone has left its state.
    static bool hasAbandoned();
    void offerAbandoned();
    /// Opens such a state, and deletes its file once this window's own holds it.
    void restore(const std::filesystem::path& path);
    /// Whether a workspace is one of the program's own, and not the user's.
    static bool isOwn(const std::filesystem::path& path);

    /// Brings this window's file up to date without the usual delay.
    void saveNow();
    /// Writes the state to a file that outlasts this window, for the one that is to take over. Throws Error.
    std::filesystem::path saveForRestart() const;
    /// Leaves any unsaved work for the next window to offer, when the process must end without asking.
    void leaveUnsavedWork();

private:
    void offer(const QString& file, const QString& text);
    void withdraw(const QString& file);
    void removeFiles();

    Workspaces* m_workspaces;
    Jobs* m_jobs;
    Messages* m_messages;
    QTimer m_delay;
    /// The file that the state is saved in. Empty unless the window is saving its state.
    QString m_file;
    /// Tells other windows that this one is alive.
    std::optional<QLockFile> m_lock;
    bool m_hasFailed = false;
    /// The text of each offer, by its file.
    std::map<QString, QString> m_offers;
    /// A file that the window was started with, and so does not offer.
    QString m_restoring;
    /// The files that have been restored, and that this window's own does not hold yet.
    QStringList m_restored;
};

}  // namespace texelscope
