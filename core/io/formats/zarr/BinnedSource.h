#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// A downsampled source. Each texel is the mean of a block of a finer level, or for masks and labels the
/// block's most common value. Texels that do not fill a block are left out.
std::shared_ptr<const Source> binnedSource(Dataset finer, const Index3& block);

}  // namespace texelscope
