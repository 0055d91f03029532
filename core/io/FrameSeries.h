#pragma once

#include "core/io/Open.h"

namespace texelscope {

/// Opens files that hold the same datasets as the frames of those datasets, in the order given. Each file is
/// reopened when it is read, so there may be more files than a process can keep open. Failures are FileError.
Contents openAsFrames(const std::vector<std::filesystem::path>& files, const OpenOptions& options);

}  // namespace texelscope
