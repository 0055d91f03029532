#pragma once

#include "core/io/Format.h"

namespace texelscope {

Warnings writeExr(const Dataset& dataset, Output& output);

/// OpenEXR decodes on its own threads, which it starts only when told to.
void startExrThreads();

}  // namespace texelscope
