#pragma once

#include <filesystem>

namespace texelscope {

/// Throws if the path is that of anything but an earlier trace, or if its folder is missing.
void requireRoomForTrace(const std::filesystem::path& path);

/// Writes the timeline in the JSON of Chrome's trace events, which Perfetto opens. It replaces any file
/// there.
void writeTrace(const std::filesystem::path& path);

}  // namespace texelscope
