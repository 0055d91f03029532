#pragma once

#include "core/engine/paint/Brush.h"

namespace texelscope {

/// The texels that fill a label in between the slices that have it, by blending the signed distances of each
/// two outlines while their centres move from one to the other. Other labels are spared. The slices are those
/// across `usualAxis` if the label skips any of them, and otherwise across the axis along which it skips the
/// most.
RunRows filledBetweenSlices(DeviceContext& context, const PaintJob& job, int usualAxis, const Task& task);

}  // namespace texelscope
