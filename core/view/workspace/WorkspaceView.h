#pragma once

#include "core/engine/Engine.h"
#include "core/view/pictures/Shot.h"
#include "core/view/workspace/RestoredItem.h"

namespace texelscope {

/// What a workspace has on screen, without a window.
class WorkspaceView {
public:
    /// Reads the headers of the workspace's items. Throws FileError if one that is needed cannot be opened
    /// whole, or runs a user's kernel, or is at a URL without `mayConnect`.
    WorkspaceView(const std::filesystem::path& path, const Task& task, bool mayConnect = false);

    /// The current item as it was stored, without its layers and its reference.
    const Item& current() const { return m_items.at(m_workspace.current); }
    /// The workspace, and every file of the items that are needed.
    std::vector<std::filesystem::path> files() const;

    /// The items on screen, each after `change`, with their layers and their references.
    std::vector<Item> itemsOnScreen(const std::function<void(Item&)>& change, DeviceContext& context,
                                    const Task& task);
    /// The panes that the window has for those items, in the window's size.
    std::vector<Shot> shotsOf(const std::vector<Item>& items) const;

private:
    std::vector<int> idsOnScreen() const;
    const Item* find(int id) const;

    std::filesystem::path m_path;
    Workspace m_workspace;
    ItemCopies m_items;
};

}  // namespace texelscope
