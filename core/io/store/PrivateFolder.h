#pragma once

#include <filesystem>

// The program's own folders name the user's files, and hold copies of their data. These functions throw
// nothing: where they fail, writing to the folder reports the cause.

namespace texelscope {

/// Removes all permissions but the owner's from a file, or from a folder and all that is in it. Links within
/// a folder are not followed.
void makePrivate(const std::filesystem::path& path);

/// Makes a folder if it is missing, and makes it private.
void createPrivateFolder(const std::filesystem::path& folder);

}  // namespace texelscope
