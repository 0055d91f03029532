#pragma once

#include "core/view/scene/Item.h"
#include "core/view/scene/Space.h"

// The three slices through the crosshair. Each is named by the index axis that it was across before any turn.

namespace texelscope {

/// The planes of a slab: how many there are, and how many of them come before the crosshair's.
struct SlabPlanes {
    int count = 1;
    int before = 0;

    bool operator==(const SlabPlanes&) const = default;
};

bool isTurned(const Item& item);

/// From the even positions of a slice as if it were not turned, to where they are. Nothing if it is not.
std::optional<Transform> rotationOf(const Item& item, int axis);

/// In even positions, through the crosshair.
Cut planeOf(const Item& item, int axis);

/// The crosshair's even position along the normal before any turn, which may lie beyond the image.
double depthOf(const Item& item, int axis);

SlabPlanes slabPlanesOf(const Item& item, int axis);

/// Turns the other two slices about one slice's normal, as from one position in it to another.
void rotateCrosshair(Item& item, int axis, const Real3& from, const Real3& to);

/// Moves the crosshair by texels along one of a slice's own axes, as far as the image goes.
void stepCrosshair(Item& item, int axis, int along, std::int64_t steps);

}  // namespace texelscope
