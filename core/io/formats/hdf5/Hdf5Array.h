#pragma once

#include "core/io/arrays/ChunkedArray.h"
#include "core/io/formats/hdf5/Hdf5Handle.h"

namespace texelscope {

/// Nothing for a dataset that is not of numbers. A pair of floats, as a complex number is stored, adds a last
/// axis. The library's lock is held.
std::optional<ChunkedArray> arrayOf(const Hdf5Object& dataset, const std::string& name);

}  // namespace texelscope
