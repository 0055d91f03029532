#pragma once

#include "core/io/Format.h"

namespace texelscope {

/// What a volume format can hold, besides values, spacing and frames that are evenly spaced.
struct Keeps {
    /// The axes' directions, and with them any patient's orientation.
    bool direction = false;
    bool origin = false;
    bool unit = false;
    bool unevenSteps = false;
    bool unevenTimes = false;
    bool timeUnit = false;
    bool channelNames = false;
    bool componentAxes = false;
};

/// A warning that names whatever else the dataset has, if it has any.
Warnings leftOut(const Dataset& dataset, std::string_view format, const Keeps& keeps);

/// The mean step between frames. Nothing without their times.
std::optional<double> timeStepOf(const Dataset& dataset);

}  // namespace texelscope
