#pragma once

#include <filesystem>

namespace texelscope {

/// Throws if `path` names an existing file that is not an earlier trace, or if its folder is missing.
void requireRoomForTrace(const std::filesystem::path& path);

/// Writes the timeline in the JSON of Chrome's trace events, which Perfetto opens. Replaces any file at
/// `path`.
void writeTrace(const std::filesystem::path& path);

}  // namespace texelscope
