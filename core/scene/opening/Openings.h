#pragma once

#include "core/scene/items/Item.h"

namespace texelscope {

// The ways to open new items that are made of the files of open ones.

/// Opens two or three items, from the first one's path, as the components of a field.
Opening openingOfField(std::span<const Item* const> components);

/// Opens the part of an item's file that a region on screen is made from. Throws Error if a step has moved
/// the image, so that there is no such part.
Opening openingOfPart(const Item& item, const Region& shown);

}  // namespace texelscope
