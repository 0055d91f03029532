#pragma once

#include "core/engine/paint/Painting.h"
#include "core/scene/items/Measurement.h"
#include "core/scene/items/Stack.h"

namespace texelscope {

/// What the user has made on an item, apart from how it is shown. Every edit of it can be undone.
struct Work {
    bool operator==(const Work&) const = default;

    Stack stack;
    Bindings bindings;
    Measurements measurements;
    /// The labels that are painted on the item's texels, before its steps.
    Painting painting;
};

}  // namespace texelscope
