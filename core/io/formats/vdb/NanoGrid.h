#pragma once

#include "core/io/sparse/SparseGrid.h"

namespace texelscope {

/// Reads what the header of a NanoVDB grid says, given the grid's bytes. Throws BadData if it is damaged.
SparseGrid nanoGridOf(const ByteReader& bytes);

/// The length of the NanoVDB grid that starts at an offset.
std::int64_t nanoGridLength(const ByteReader& bytes, std::int64_t offset);

}  // namespace texelscope
