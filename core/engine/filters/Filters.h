#pragma once

#include "core/engine/ImageRequest.h"

namespace texelscope {

Filter gaussianFilter();

/// The step that turns an image into its error against another of the same shape. It is in no table, and is
/// not timed.
Step differenceFrom(ImageRequest reference, DifferenceKind kind);

}  // namespace texelscope
