#pragma once

#include "core/data/Dataset.h"

#include <span>

namespace texelscope {

/// Combines two or three scalar datasets into one vector field. A component that is staggered along its own
/// axis is centred, with a warning. Throws BadData if the datasets do not fit together.
Dataset combined(std::span<const Dataset> components, std::string name);

/// The sets of datasets that look like one field by their names and shapes, each as "u,v" or "u,v,w".
std::vector<std::string> fieldsAmong(std::span<const Dataset> datasets);

}  // namespace texelscope
