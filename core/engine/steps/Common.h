#pragma once

#include "core/engine/steps/Filters.h"

// What the definitions of filters share.

namespace texelscope {

/// Adds the parameters `border` and `fill`.
std::vector<Parameter> withBorder(std::vector<Parameter> own);
Border borderOf(const Step& step);

Parameter sigmaParameter(double most);
Parameter sizeParameter(double initial, double most, double usual);

/// A window of these sides, but for the axes along which the image has one texel.
Window windowOf(const Real3& sides, const StepSetting& setting);

/// The type of a result of arithmetic: float64 where float32 would lose the dataset's digits.
ScalarType floatTypeFor(const Dataset& dataset);

/// These three are for `Filter::describe`: the same quantity as floats, or in its own type, and another
/// quantity.
void describeAsFloats(const Step& step, Dataset& dataset);
void describeAsStored(const Step& step, Dataset& dataset);
void describeAsDerived(const Step& step, Dataset& dataset);

}  // namespace texelscope
