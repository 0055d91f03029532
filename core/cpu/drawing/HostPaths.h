#pragma once

#include "core/backend/Backend.h"

namespace texelscope {

/// As `Backend::trace`. `particles` keeps them from one step to the next.
void traceOnHost(const Tracing& tracing, std::vector<PathVertex>& particles,
                 std::vector<PathVertex>& vertices);

}  // namespace texelscope
