#pragma once

#include "core/backend/ObjectBackend.h"
#include "core/backend/ReductionBackend.h"
#include <functional>

namespace texelscope {

/// Goes through one channel of an image, as often as it is called. The visitor gets each brick, and the
/// region of it that counts.
using BrickPass = std::function<void(const std::function<void(const ChannelOperand&, const Region&)>&)>;

struct FiniteValues {
    ValueRange range{HUGE_VAL, -HUGE_VAL};
    std::int64_t count = 0;
    double mean = 0;
    /// How many infinities were left out.
    std::int64_t infinite = 0;
};

/// A summary of the values that are finite and at most `ceiling`.
FiniteValues finiteValuesOf(ReductionBackend& reductions, const BrickPass& pass, double ceiling = HUGE_VAL);

/// A level of a channel's finite values. Thresholds are those of scikit-image. NaN if it has none.
double levelOf(const Levels& levels, ReductionBackend& reductions, const BrickPass& pass);

}  // namespace texelscope
