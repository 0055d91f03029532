#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// Prints, for each position as it was typed, one number for each channel.
void printValues(const Dataset& dataset, const std::vector<std::string>& positions,
                 const std::vector<std::vector<Number>>& values, bool json);

}  // namespace texelscope
