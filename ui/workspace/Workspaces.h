#pragma once

#include "ui/models/Loader.h"
#include "ui/workspace/Revival.h"

namespace texelscope {

/// Saves the document as a workspace, and puts one in its place.
class Workspaces : public QObject {
    Q_OBJECT

public:
    Workspaces(Document& document, Loader& loader, Jobs& jobs, Messages& messages);

    /// All that is open from files, and the items that could not be opened.
    Workspace snapshot() const;
    /// The file that was last opened or saved. Empty once all of it has been closed.
    const std::filesystem::path& path() const { return m_path; }

    void save(const std::filesystem::path& path);
    /// Replaces what is open from files. Only one that `isUsers` is saved to again.
    void open(const std::filesystem::path& path, bool isUsers);

    /// A file that an item could not be opened without.
    std::optional<std::filesystem::path> firstWanted() const;
    void locate(const std::filesystem::path& wanted, const std::filesystem::path& found);
    /// Until then, items that could not be opened are saved as they were.
    void forgetAbsent();

Q_SIGNALS:
    void changed();
    /// The user should be asked where this file or folder is.
    void needsLocating(const std::filesystem::path& wanted);
    void used(const std::filesystem::path& path);

private:
    void replaceWith(const std::function<Workspace()>& read, const std::filesystem::path& path);
    void renumber(std::vector<Revival>& revivals, int& current);
    void admit(const std::vector<Revival>& revivals, int current);
    void askToRunKernels(const std::vector<Item>& items);
    void rejoin(int id, ViewState& view, const std::function<bool(int)>& isWanted) const;
    void withdrawQuestions();

    Document* m_document;
    Loader* m_loader;
    Jobs* m_jobs;
    Messages* m_messages;
    std::filesystem::path m_path;
    bool m_isSaved = false;
    std::vector<Revival> m_absent;
    /// As they were stored, by item. The document drops a reference or an overlay while its item is absent.
    std::map<int, ViewState> m_storedViews;
};

}  // namespace texelscope
