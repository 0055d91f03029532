#pragma once

#include "core/engine/steps/Common.h"

// What the steps that read between texels share.

namespace texelscope {

/// Adds the parameters `interpolation`, `border` and `fill`.
std::vector<Parameter> withInterpolation(std::vector<Parameter> own);
/// For `Filter::describe`: the input's own type for the nearest texel, and floats otherwise.
void describeAsInterpolated(const Step& step, Dataset& dataset);
/// For `Filter::preparation`: the coefficients of a cubic spline. They are a step of their own, so that they
/// are kept while an angle or a size is edited.
std::optional<Step> prefilterFor(const Step& step);
/// The operation that reads the input through a map. `places` are those that the map's `firstPlace` counts
/// in.
Operation warpBy(IndexMap map, const Step& step, const StepSetting& setting, std::vector<double> places = {});

}  // namespace texelscope
