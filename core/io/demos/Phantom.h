#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// A synthetic CT of a head in Hounsfield units, with fine structure and noise. The volume is the same on
/// every run.
Dataset makePhantom();

}  // namespace texelscope
