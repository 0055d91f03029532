#pragma once

#include "core/io/arrays/Variables.h"

namespace texelscope {

/// The image of an Imaris file, whose arrays are one for each level, time and channel, padded to whole
/// chunks. Returns nothing for any other HDF5 file.
std::optional<Dataset> imarisImageOf(const VariableSet& set, const OpenOptions& options);

}  // namespace texelscope
