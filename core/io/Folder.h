#pragma once

#include "core/io/Open.h"

namespace texelscope {

/// Numbered pictures of one shape become a stack. In any other folder, each readable file gives its datasets.
Contents openFolder(const std::filesystem::path& folder);

}  // namespace texelscope
