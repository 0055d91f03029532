#pragma once

#include "core/base/Task.h"
#include <filesystem>
#include <vector>

namespace texelscope {

/// The pictures and textures in a folder and all its subfolders, by their extensions and in natural order.
/// Hidden entries and links to folders are left out. Throws FileError.
std::vector<std::filesystem::path> textureFilesBelow(const std::filesystem::path& folder, const Task& task);

/// Whether a path is a folder that is better browsed than opened. It is if its data files are mostly
/// textures, and are neither a few pictures nor the slices of a stack.
bool isFolderOfTextures(const std::filesystem::path& path);

}  // namespace texelscope
