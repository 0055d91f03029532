#pragma once

#include "core/io/store/Output.h"

namespace texelscope {

/// Writes a dataset one channel after another: x fastest, then y, z, frames, channels and layers. The dataset
/// is read once. An output that is being compressed cannot seek, so its texels first go to a scratch file
/// beside it.
void writeChannelPlanes(const Dataset& dataset, Output& output, bool isCompressed);

}  // namespace texelscope
