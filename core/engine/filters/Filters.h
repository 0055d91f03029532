#pragma once

#include "core/engine/Filter.h"

namespace texelscope {

Filter gaussianFilter();

}  // namespace texelscope
