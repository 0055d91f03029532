#pragma once

#include "core/view/scene/ViewAnchor.h"

namespace texelscope {

struct StoredStep {
    /// As the command line takes it, but without the file of a user's kernel.
    std::string text;
    std::optional<std::filesystem::path> kernel;
    bool enabled = true;
    /// The user has added or allowed it in this window. No file can say so.
    bool isTrusted = false;
};

/// An item without its data.
struct StoredItem {
    /// Every path in it.
    std::vector<std::filesystem::path*> paths();

    int id = 0;
    /// A folder's ends in a slash.
    std::filesystem::path path;
    Opening opening;
    /// That of the file's images when the view was made.
    ImageShape shape;
    int rangeGroup = 0;
    std::vector<StoredStep> steps;
    /// Without its stack. An item that has never been on screen has none.
    std::optional<ViewState> view;
    /// Only the view's measurements, overlays and reference hold, since the item awaits a first look.
    bool workOnly = false;
    /// Where the view's image lay in the world. A view of version 1 has none, and its measurements are
    /// fractions of the image.
    std::optional<ViewAnchor> anchor;
};

struct Workspace {
    std::vector<StoredItem> items;
    int current = 0;
    /// Of the file that it was read from.
    std::string digest;
};

/// These throw FileError. Paths are relative to the file in it, and absolute once they are read.
Workspace readWorkspace(const std::filesystem::path& path);
/// Returns the digest of the new file.
std::string writeWorkspace(Workspace workspace, const std::filesystem::path& path);
/// Tells one content of a workspace's file from another.
std::string digestOfWorkspace(const std::filesystem::path& path);

}  // namespace texelscope
