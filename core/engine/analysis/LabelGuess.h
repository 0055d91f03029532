#pragma once

#include "core/engine/graph/Graph.h"

namespace texelscope {

/// Takes images of integers for labels where their values look so, and where that matters to some steps.
struct LabelGuess {
    /// The first input of the steps, or a copy of it that is marked as labels.
    SharedNode ofInput(const SharedNode& input, const NamedNodes& others) const;
    /// The other inputs, of which any may be replaced by such a copy.
    NamedNodes ofOthers(const SharedNode& input, NamedNodes others) const;

    const Steps& steps;
    /// Looks at an image's values, as `holdsLabels` does.
    std::function<bool(const SharedNode&)> looksLikeLabels;
};

}  // namespace texelscope
