#pragma once

#include "core/io/Format.h"

// What the two versions of KTX share.

namespace texelscope {

/// Adds the key/value pairs to the metadata, and turns the view as KTXorientation says.
void applyKtxPairs(Dataset& dataset, const File& file, std::int64_t offset, std::int64_t size, bool swapped);

}  // namespace texelscope
