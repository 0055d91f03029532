#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// A tornado that sways and swells. The frames form a loop.
Dataset makeDemoWind();

}  // namespace texelscope
