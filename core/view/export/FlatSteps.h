#pragma once

#include "core/scene/items/ItemInputs.h"

namespace texelscope {

/// An item's result as one list of steps over files, with the steps of the items that it reads written out.
struct FlatSteps {
    /// The item whose original is the list's input.
    const Item* first = nullptr;
    /// The other items whose originals the steps read, by name.
    std::map<std::string, const Item*> others;
    Steps steps;
};

/// Flattens a complete item, and points into `items`, which has the item and all that it is made from. Throws
/// BadData if items read each other too deeply.
FlatSteps flatStepsOf(int id, const ItemCopies& items);

}  // namespace texelscope
