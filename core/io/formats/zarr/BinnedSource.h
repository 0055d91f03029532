#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// Each texel is the mean of a block of a finer level, or for masks and labels the block's most common value.
/// What does not fill a block is left out.
std::shared_ptr<const Source> binnedSource(Dataset finer, const Index3& block);

}  // namespace texelscope
