#pragma once

#include "core/backend/ForeignMemory.h"

namespace texelscope {

/// Copies an image between two places in the host's memory, on all cores.
void copyOnHost(const ImageShape& shape, const LentTexels& from, const LentTexels& to);

}  // namespace texelscope
