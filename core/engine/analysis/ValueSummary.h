#pragma once

#include "core/backend/objects/ObjectSums.h"

namespace texelscope {

/// An object's finite values in one channel. Without any, the sum is 0 and all else is NaN.
struct ValueSummary {
    static ValueSummary of(const ValueSums& sums);

    double minimum = NAN;
    double maximum = NAN;
    double mean = NAN;
    /// The population standard deviation.
    double deviation = NAN;
    double sum = 0;
};

}  // namespace texelscope
