#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// A tornado that sways and swells. Its last frame leads back into its first.
Dataset makeDemoWind();

}  // namespace texelscope
