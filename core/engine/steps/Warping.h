#pragma once

#include "core/engine/steps/Common.h"
#include "core/kernels/drawing/Sampler.h"

// What the steps that read between texels share.

namespace texelscope {

/// Adds the parameters `interpolation`, `border` and `fill`.
std::vector<Parameter> withInterpolation(std::vector<Parameter> own);
Parameter interpolationParameter();
/// A step's choice, with auto settled by what the input's values stand for.
Interpolation interpolationOf(const Step& step, const Dataset& input);

/// Describes the input's own type for the nearest texel, and floats otherwise.
void describeAsInterpolated(const Step& step, Dataset& dataset);

/// The image that a step's warp reads: its input, or for a cubic spline the input's coefficients. Those are a
/// node of their own, so that they are kept while an angle or a size is edited.
SharedNode preparedForWarp(const Step& step, const SharedNode& input, const Border& border);

/// A step's `build`, from its description and its warp.
NodeBuilder warpingStep(const SimpleStep& warp);

/// The operation that reads the input through a map. `places` are those that the map's `firstPlace` counts
/// in.
Operation warpBy(IndexMap map, const Step& step, const StepSetting& setting, const Border& border,
                 std::vector<double> places = {});

}  // namespace texelscope
