#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// Whether a picture or texture is shown mirrored or rotated by right angles, as Exif or KTXorientation can
/// ask. A scan or a map is not: its directions say where it is in the world.
bool isTurnedPicture(const Dataset& dataset);

/// Reorders a mirrored or rotated picture's texels as they are shown, in every level. Any other dataset is
/// returned unchanged.
Dataset upright(const Dataset& dataset);

}  // namespace texelscope
