#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// A synthetic stack of 120 stained nuclei, of which 40 pairs touch. The stack is the same on every run.
Dataset makeDemoCells();

}  // namespace texelscope
