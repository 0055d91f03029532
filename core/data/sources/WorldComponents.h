#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// The field with its vectors' components along the world's axes, for a format that knows no other
/// directions. Returns nothing if they are so already, or if the dataset is not a field of floats.
std::optional<Dataset> withWorldComponents(const Dataset& field);

}  // namespace texelscope
