#pragma once

#include "core/scene/items/Item.h"

namespace texelscope {

/// Gives a new reading of an item what still fits of the listed one's view.
void inheritView(Item& item, const Item& listed);

}  // namespace texelscope
