#pragma once

#include "core/scene/items/Item.h"
#include "core/scene/items/Space.h"

// The three slices through the crosshair. Each is named by the index axis that was its normal before any
// rotation.

namespace texelscope {

/// The planes of a slab: how many there are, and how many of them come before the crosshair's.
struct SlabPlanes {
    int count = 1;
    int before = 0;

    bool operator==(const SlabPlanes&) const = default;
};

bool isTurned(const Item& item);

/// Maps a slice's unrotated even positions to its rotated ones. Returns nothing if the slice is not rotated.
std::optional<Transform> rotationOf(const Item& item, int axis);

/// A slice's plane through the crosshair, in even positions.
Cut planeOf(const Item& item, int axis);

/// The crosshair's even position along a slice's normal, before any rotation. The position may lie beyond the
/// image.
double depthOf(const Item& item, int axis);

SlabPlanes slabPlanesOf(const Item& item, int axis);

/// Rotates the other two slices about one slice's normal, by the angle between two positions in that slice.
void rotateCrosshair(Item& item, int axis, const Real3& from, const Real3& to);

/// Moves the crosshair by texels along one of a slice's own axes, as far as the image goes.
void stepCrosshair(Item& item, int axis, int along, std::int64_t steps);

}  // namespace texelscope
