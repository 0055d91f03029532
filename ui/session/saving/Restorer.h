#pragma once

#include "core/view/workspace/RestoredItem.h"
#include "ui/session/Loader.h"

namespace texelscope {

/// Takes items out of the document as stored ones, and brings stored ones into it. An item whose file cannot
/// be opened is kept as it was stored, until the file is located or forgotten.
class Restorer : public QObject {
    Q_OBJECT

public:
    /// The other items that an item refers to. The document drops each of them while that item is not open.
    struct Relations {
        int referenceId = 0;
        std::vector<Layer> layers;
    };

    Restorer(Document& document, Loader& loader, Jobs& jobs, Messages& messages)
        : m_document(&document), m_loader(&loader), m_jobs(&jobs), m_messages(&messages) {}

    /// With the steps that the item has yet to get, and its relations to absent items.
    StoredItem store(const Item& item) const;
    /// All that is open from files, and the absent items.
    Workspace snapshot() const;

    /// Changes the ids of a file into new ones of the document.
    void renumber(std::vector<RestoredItem>& restoredItems, int& current, std::vector<int>& sideBySide);
    /// Lists the items before a row, or else at the end, and shows the current one.
    void admit(std::vector<RestoredItem> restoredItems, int current, std::optional<int> row = {});
    /// An open item gets these relations back as the items that they name are admitted.
    void expect(int id, const Relations& relations);

    /// The items that could not be opened, by id.
    const std::map<int, RestoredItem>& absent() const { return m_absent; }
    /// A file that an item could not be opened without.
    std::optional<std::filesystem::path> firstWanted() const;
    void locate(const std::filesystem::path& wanted, const std::filesystem::path& found);
    void forgetAbsent();

Q_SIGNALS:
    void absentChanged();
    /// The user should be asked where this file or folder is.
    void needsLocating(const std::filesystem::path& wanted);

private:
    void report(const RestoredItem& restored);
    void askToRunKernels(const std::vector<Item>& items);
    void rejoin(int id, ViewState& view, const std::function<bool(int)>& isWanted) const;
    /// Opens the absent items whose question about the network was this one.
    void allowConnection(const std::string& question);
    /// Tries the absent items again, after a change to how they are stored.
    void reopenAbsent(const QString& title, const std::function<void(Workspace&)>& change);
    void withdrawQuestions();

    Document* m_document;
    Loader* m_loader;
    Jobs* m_jobs;
    Messages* m_messages;
    std::map<int, RestoredItem> m_absent;
    /// By the id of the item that has them.
    std::map<int, Relations> m_relations;
};

}  // namespace texelscope
