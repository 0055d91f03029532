#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// Whether a picture or texture is shown mirrored or turned by quarters, as Exif or KTXorientation can ask.
/// A scan or a map is not: its directions say where it is in the world.
bool isTurnedPicture(const Dataset& dataset);

/// A turned picture with its texels in the order in which they are shown, in every level. Any other dataset
/// stays as it is.
Dataset upright(const Dataset& dataset);

}  // namespace texelscope
