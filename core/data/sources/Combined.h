#pragma once

#include "core/data/Dataset.h"

#include <span>

namespace texelscope {

/// Two or three scalar datasets as the components of one vector field. One that is staggered along its own
/// axis is centred, with a warning. Throws BadData if they do not fit together.
Dataset combined(std::span<const Dataset> components, std::string name);

/// The sets of datasets that look like one field by their names and shapes, each as "u,v" or "u,v,w".
std::vector<std::string> fieldsAmong(std::span<const Dataset> datasets);

}  // namespace texelscope
