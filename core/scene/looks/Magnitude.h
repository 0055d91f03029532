#pragma once

#include "core/engine/graph/Node.h"

namespace texelscope {

/// The lengths of a field's vectors.
SharedNode magnitudeNodeOf(const SharedNode& field);

/// Whether a node holds the lengths of a field's vectors, which get a look of their own.
bool isMagnitude(const Node& node);

}  // namespace texelscope
