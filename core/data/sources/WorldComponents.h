#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// The same vectors with their components along the world's axes, for a format that knows no other
/// directions. Nothing if they are so already, or if the dataset is no field of floats.
std::optional<Dataset> withWorldComponents(const Dataset& field);

}  // namespace texelscope
