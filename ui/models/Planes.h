#pragma once

#include "ui/models/Item.h"
#include "ui/models/Space.h"

// The three slices through the crosshair. Each is named by the index axis that it was across before any turn.

namespace texelscope {

bool isTurned(const Item& item);

/// From the positions of a slice as if it were not turned, to where they are. Nothing if it is not.
std::optional<Transform> turnOf(const Item& item, int axis);

/// In positions, through the crosshair.
Cut planeOf(const Item& item, int axis);

/// That of the crosshair before the turn, which may lie beyond the image.
double depthOf(const Item& item, int axis);

/// How many planes the slab across an axis takes.
int slabDepth(const Item& item, int axis);

/// Turns the other two slices about one slice's normal, as from one position in it to another.
void turnCrosshair(Item& item, int axis, const Real3& from, const Real3& to);

/// Moves the crosshair by texels along one of a slice's own axes, as far as the image goes.
void stepCrosshair(Item& item, int axis, int along, std::int64_t steps);

}  // namespace texelscope
