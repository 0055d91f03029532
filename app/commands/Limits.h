#pragma once

#include "app/Command.h"
#include "core/engine/analysis/comparison/ComparisonReport.h"

namespace texelscope {

/// The options that set the limits of the diff command.
struct Limits : ErrorLimits {
    Options options();
};

double parseAtLeastZero(const std::string& text);

}  // namespace texelscope
