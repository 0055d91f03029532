#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// A mipmapped HDR cube map of a sky with a sun, with a label on each face and a few planted NaNs.
Dataset makeDemoCube();

}  // namespace texelscope
