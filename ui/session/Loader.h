#pragma once

#include "core/scene/opening/InitialView.h"
#include "core/scene/opening/Listing.h"
#include "ui/document/Document.h"
#include "ui/document/Jobs.h"
#include "ui/document/StackEditor.h"
#include "ui/session/Starts.h"

#include <set>

namespace texelscope {

/// Brings items into the document and out of it. An item is listed once its header is read, and goes
/// on screen once its texels are, so a file that fails never disturbs what is open.
class Loader : public QObject {
    Q_OBJECT

public:
    Loader(Document& document, StackEditor& stacks, Jobs& jobs, Messages& messages);

    /// Lists every dataset of every path, and shows the first path's. Files that are one series open as that.
    /// A workspace is passed on, and so is a folder of textures unless a part of it is asked for.
    void open(const std::vector<std::filesystem::path>& paths, const Opening& opening = {},
              const InitialView& start = {});

    /// Opens files each by itself, even if they make a series.
    void openSeparately(const std::vector<std::filesystem::path>& files) { open(files, {}, {}, false); }
    /// Opens files of one folder as the frames of one item. A single file stands for its numbered series.
    void openAsFrames(const std::vector<std::filesystem::path>& files);
    /// Opens two or three items as the components of a field.
    void openCombined(const std::vector<int>& ids);
    /// Opens a part of the current item as an item of its own, with the same filters and colours.
    void openPart(const Region& shown);
    /// Opens the result of one of the current item's steps as an item of its own, which follows that step.
    void openResult(int stepId);
    void show(int id);
    /// Gives an item its first look without showing it, and then calls `then`, unless that fails.
    void prepare(int id, const std::function<void()>& then);
    /// Shows the item that there was last no room for, unless another has been chosen since.
    void retry() { show(m_refused); }

    /// Reads the current item's file again, perhaps in another way, and keeps the view if the size allows.
    void reload(const std::optional<OpenOptions>& options = {});

    /// Whether the user has had an item's file read in another way.
    bool isCorrected(int id) const { return m_corrected.contains(id); }

    /// Puts a new reading of a listed item in its place, and keeps what still fits of the view.
    void succeed(Item item);
    void succeedAll(std::vector<Item> items);

    /// Closes items with no question and no undo. What the user closes goes through ClosedItems.
    void close(int id) { closeAll(std::array{id}, true); }
    void closeAll(std::span<const int> ids, bool showsNext);
    /// Releases an item's images if the item is closed. Work that goes on after the closing brings them back
    /// into memory.
    void releaseIfClosed(const Item& item);
    const Starts& starts() const { return m_starts; }

    /// The item that is on its way to the screen, or else the one that is there. 0 if there is neither.
    int chosen() const;

Q_SIGNALS:
    void chosenChanged();
    void opened(const std::filesystem::path& path);
    /// Some items have been listed together, while `shownId` was on screen.
    void listed(const std::vector<int>& ids, int shownId);
    /// The command line has asked for some items to be laid over one.
    void layersAsked(int sceneId, const std::vector<int>& ids);
    /// The user should be asked how to read this file.
    void needsRawLayout(const std::filesystem::path& path);
    /// A folder should be browsed as textures.
    void browserAsked(const std::filesystem::path& folder);
    void workspaceAsked(const std::filesystem::path& path);
    /// The items should be closed, and if they are, `then` opens what takes their place.
    void closingAsked(const std::vector<int>& ids, const std::function<void()>& then);

private:
    void open(const std::vector<std::filesystem::path>& paths, const Opening& opening,
              const InitialView& start, bool asSeries);
    void addListings(std::span<Listing> listings, const std::shared_ptr<const InitialView>& start);
    /// Lists another input of the item `shownId`, and returns its id. No item has that id if the file failed.
    int addOtherInput(Listing& listing, int shownId);
    void report(const std::filesystem::path& path, const std::exception_ptr& failure);
    void reopen(const Item& item, const Opening& opening);
    /// If a listed item's file turns out to have changed, it is opened again, unless the item `isFresh`.
    void load(const Item& item, bool isFresh);
    void arrive(const Item& item);
    void warnOf(const Dataset& dataset);
    void release(std::vector<std::shared_ptr<const Dataset>> datasets);
    void setPending(int id);

    Document* m_document;

    Jobs* m_jobs;
    Messages* m_messages;
    int m_pending = 0;
    int m_refused = 0;
    Starts m_starts;
    std::set<int> m_corrected;
};

}  // namespace texelscope
