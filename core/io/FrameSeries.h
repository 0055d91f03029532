#pragma once

#include "core/io/Open.h"

namespace texelscope {

/// Files that hold the same datasets, as the frames of those, in the order given. Each is opened again when
/// it is read, so there can be more than a process may have open. Failures are FileError.
Contents openAsFrames(const std::vector<std::filesystem::path>& files, const OpenOptions& options);

}  // namespace texelscope
