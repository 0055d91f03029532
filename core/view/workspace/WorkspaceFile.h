#pragma once

#include "core/scene/items/ViewAnchor.h"
#include <QSize>

namespace texelscope {

struct StoredStep {
    /// As the command line takes it, but without the file of a kernel or a colour table.
    std::string text;
    std::optional<std::filesystem::path> file;
    bool enabled = true;
    /// The user has added or allowed it in this window. No file can say so.
    bool isTrusted = false;
    /// The id by which an item follows the step's result, or 0 if the file gives none.
    int id = 0;
};

/// An item without its data.
struct StoredItem {
    /// `paths` lists the item's paths on this machine, and `urls` the others.
    std::vector<std::filesystem::path*> paths();
    std::vector<std::filesystem::path*> urls();
    /// What messages call the item.
    std::string name() const;

    int id = 0;
    /// A folder's path ends in a slash. An item that follows a step's result has none, nor has a blank one.
    std::filesystem::path path;
    Opening opening;
    /// The shape of the file's images when the view was made.
    ImageShape shape;
    int rangeGroup = 0;
    std::vector<StoredStep> steps;
    /// An item that has never been on screen has none.
    std::optional<ViewState> view;
    /// Only the view's layers and reference hold, since the item awaits a first look.
    bool workOnly = false;
    /// Where the view's image lay in the world. A view of version 1 has none, and its measurements are
    /// fractions of the image.
    std::optional<ViewAnchor> anchor;
    Bindings bindings;
    Measurements measurements;
    Painting painting;
    std::optional<ResultOrigin> origin;
    /// The grid of a label layer that started empty.
    std::optional<Dataset> blank;
    /// Whether the user has given or allowed the item's URLs. This is never stored.
    bool mayConnect = false;
};

struct Workspace {
    std::vector<StoredItem> items;
    int current = 0;
    /// The ids of the items that are shown side by side.
    std::vector<int> sideBySide;
    /// The size of one of the window's panes in device pixels, which a camera's zoom counts in, and how many
    /// of those make a logical pixel.
    QSize paneSize{1024, 768};
    double pixelRatio = 1;
    /// Whether a patient's left is shown on the left.
    bool neurological = false;
    /// The digest of the file that the workspace was read from.
    std::string digest;

    /// The ids of all items that the stored ones may read.
    std::vector<int> itemsRead() const;
};

/// Reading and writing a workspace throw FileError. Paths are relative to the file in it, and absolute once
/// they are read.
Workspace readWorkspace(const std::filesystem::path& path);
/// Returns the digest of the new file.
std::string writeWorkspace(Workspace workspace, const std::filesystem::path& path);
/// Tells one content of a workspace's file from another.
std::string digestOfWorkspace(const std::filesystem::path& path);

}  // namespace texelscope
