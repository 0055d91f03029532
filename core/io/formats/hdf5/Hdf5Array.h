#pragma once

#include "core/io/arrays/ChunkedArray.h"
#include "core/io/formats/hdf5/Hdf5Handle.h"

namespace texelscope {

/// Describes an HDF5 dataset as an array, or returns nothing if it does not hold numbers. A pair of floats,
/// as a complex number is stored, adds a last axis. The caller holds the library's lock.
std::optional<ChunkedArray> arrayOf(const Hdf5Object& dataset, const std::string& name);

}  // namespace texelscope
