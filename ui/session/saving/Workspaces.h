#pragma once

#include "ui/session/saving/Overwriting.h"
#include "ui/session/saving/SavedWork.h"

namespace texelscope {

/// Saves the document as a workspace, puts one in its place, and asks before unsaved work is lost.
class Workspaces : public QObject {
    Q_OBJECT

public:
    /// What to go on with once something has succeeded. It is not called after a failure or a cancellation.
    using Then = std::function<void()>;

    Workspaces(Document& document, Loader& loader, Restorer& restorer, Jobs& jobs, Messages& messages);

    Workspace snapshot() const { return m_restorer->snapshot(); }
    /// The file that was last opened or saved. Empty while none of its items is open.
    std::filesystem::path path() const { return m_saved.isInUse() ? m_path : std::filesystem::path(); }
    bool isModified() const { return m_saved.isModified(); }
    bool isSaving() const { return m_isSaving; }

    /// Saves to `path()`, or else has the user asked for a name.
    void save(const Then& then = doNothing);
    /// Asks before it replaces a file, unless that is just as this window last read or wrote it.
    void saveAs(const std::filesystem::path& path, const Then& then = doNothing);
    /// Replaces what is open from files.
    void open(const std::filesystem::path& path);
    /// Opens a state that the program has kept. Its work counts as unsaved, and its file is never saved to.
    void recover(const std::filesystem::path& path, const Then& then);

    /// The confirmations go on at once if nothing would be lost, and otherwise once the user has saved or
    /// discarded it.
    void confirmClosing(const std::vector<int>& ids, const Then& then);
    void confirmQuitting(const Then& then);

Q_SIGNALS:
    void changed();
    void used(const std::filesystem::path& path);
    /// The user should be asked for a name, which goes to `saveAs` with `then`.
    void needsName(const std::function<void()>& then);

private:
    /// What is about to be dropped, and why.
    struct Dropping {
        /// Ends the question: "before quitting".
        QString occasion;
        std::vector<int> ids;
        /// The workspace itself is left too, with its absent items.
        bool leavesWorkspace = false;
    };
    struct Writing {
        FileList replaced;
        /// The file is the one that this window last read or wrote.
        bool isOwn = false;
        /// The digest of the new file. Nothing if the user must be asked first.
        std::optional<std::string> digest;
    };
    struct Opened {
        std::vector<RestoredItem> restoredItems;
        int current = 0;
        std::vector<int> sideBySide;
        std::string digest;
    };

    void confirm(const Dropping& dropping, const Then& then);
    void write(const std::filesystem::path& path, bool overrides, const Then& then);
    void askToReplace(const std::filesystem::path& path, const Writing& writing, const Then& then);
    void replaceWith(const std::function<Workspace()>& read, const std::filesystem::path& path,
                     const Then& then);
    void install(Opened opened, const std::vector<int>& replaced, const std::filesystem::path& path);

    Document* m_document;
    Loader* m_loader;
    Restorer* m_restorer;
    Jobs* m_jobs;
    Messages* m_messages;
    SavedWork m_saved;
    std::filesystem::path m_path;
    /// The digest of the file at `m_path`, as this window last read or wrote it.
    std::string m_digest;
    bool m_isSaving = false;
    std::vector<Then> m_afterSaving;
    /// Counts the workspaces that have been read, so that only the last one is installed.
    int m_openings = 0;
};

}  // namespace texelscope
