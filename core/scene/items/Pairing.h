#pragma once

#include "core/scene/items/Item.h"

// What two open items have in common: where they look, their range, and which texels are compared.

namespace texelscope {

/// Whether two items have the same size, in the same axis order or in another.
bool areOfOneSize(const Item& one, const Item& other);

/// The map from one dataset's fractions to those of another that is linked to it: through the world where
/// both state their place in it, and otherwise from edge to edge.
Transform linkBetween(const Dataset& from, const Dataset& to);

/// Makes an item look at the place that another does.
void frameLike(Item& follower, const Item& leader);

/// Whether one range means the same in two items: they hold the same kind of value for the same place, in
/// much the same range.
bool canShareRange(const Item& one, const Item& other);

/// Brings an item's copy of its reference up to date. The reference is null if it is not open.
void followReference(Item& item, const Item* reference);

/// Why an item cannot be compared with its reference. Empty if it can.
std::string obstacleToComparing(const Item& item, const Item& reference);

}  // namespace texelscope
