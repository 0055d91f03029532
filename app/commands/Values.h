#pragma once

#include "app/Console.h"
#include "core/data/Dataset.h"

namespace texelscope {

/// Prints, for each position as it was typed, one number for each channel. JSON also gets the keys of `more`.
void printValues(const Dataset& dataset, const std::vector<std::string>& positions,
                 const std::vector<std::vector<Number>>& values, bool json, Json more = Json::object());

}  // namespace texelscope
