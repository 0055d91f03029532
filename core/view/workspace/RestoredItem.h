#pragma once

#include "core/scene/items/ItemInputs.h"
#include "core/view/workspace/WorkspaceFile.h"

namespace texelscope {

/// An item without its data. The item must not be live.
StoredItem storedOf(const Item& item);
/// The view without its copies of other items' datasets, which would keep those in memory.
ViewState withoutData(ViewState view);

/// A stored item, and what has come of opening it again.
struct RestoredItem {
    StoredItem stored;
    /// With any kernel that is not trusted switched off. Nothing if it could not be opened.
    std::optional<Item> item;
    /// Why it could not be opened, or what it has been opened without.
    std::vector<std::string> faults;
    /// The file to ask for, if it could not be opened.
    std::filesystem::path wanted;
    /// Whether the item only needs the user's permission to use the network.
    bool awaitsConnection = false;
};

/// Reads the headers of all items, and decodes the one that is to be on screen. `open` has the items outside
/// the workspace that its steps read.
std::vector<RestoredItem> restoreItems(const Workspace& workspace, const Task& task,
                                       const ItemCopies& open = {});

/// Follows a file or folder to its new place, and with it any other missing one that has moved in the same
/// way.
void relocate(Workspace& workspace, const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace texelscope
