#pragma once

#include "core/data/geometry/Affine.h"
#include "core/engine/graph/ImageRequest.h"

namespace texelscope {

/// The step that stores an image in another axis order. `order` takes each axis to plus or minus another. The
/// result has no geometry of its own. The step is in no table.
Step reorderingStep(const Transform& order);

bool isReordering(const Step& step);

/// Puts a number for each of a reordering's input axes into the order of its result.
Real3 reordered(const Step& step, const Real3& perAxis);

}  // namespace texelscope
