#pragma once

#include "app/Console.h"
#include "core/data/Dataset.h"

namespace texelscope {

/// Returns the JSON of one number for each channel at each position. Unless `json` is set, the numbers are
/// also printed beside the positions as they were typed.
Json reportValues(const Dataset& dataset, const std::vector<std::string>& positions,
                  const std::vector<std::vector<Number>>& values, bool json);

}  // namespace texelscope
