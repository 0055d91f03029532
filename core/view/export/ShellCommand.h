#pragma once

#include "core/scene/items/ItemInputs.h"

namespace texelscope {

/// The line for a POSIX shell that makes from an item's files what exporting the item would. It reads the
/// files' headers again, to be sure that the line names the same input. Throws BadData that says why no line
/// does.
/// `items` has the item of the id, and all that it is made from.
std::string filterCommandFor(int id, const ItemCopies& items);
/// The line that writes the table of an item's objects. `items` must also have the item of their values.
std::string measureCommandFor(int id, const ItemCopies& items);

}  // namespace texelscope
