#pragma once

#include "app/Invocation.h"
#include "core/engine/analysis/ObjectTable.h"

namespace texelscope {

/// The images that a command measures: the result of the steps, and the values of --values or of the input.
MeasuredImages imagesToMeasure(Invocation& call, const Graph& graph, const Dataset& whole);

}  // namespace texelscope
