#pragma once

#include "core/data/geometry/Geometry.h"
#include "core/io/text/Json.h"

// A geometry as Python gets it and gives it back. docs/link.md lists the keys.

namespace texelscope {

Json jsonOf(const Geometry& geometry);

/// Keys that are missing keep their defaults. Throws BadData unless the numbers make a grid.
Geometry geometryIn(const nlohmann::json& object);

}  // namespace texelscope
