#pragma once

#include "app/Invocation.h"
#include "core/scene/opening/ViewOptions.h"

namespace texelscope {

/// The options and the state that the window and the render command share.
struct ViewingInvocation : Invocation, ViewOptions {
    /// Appends the options of the view, and then the shared options, to `more`.
    Options withViewingOptions(Options more);
    Opening opening() const { return {.options = openOptions(), .dataset = dataset, .selection = selection}; }

    /// Opens the files of --with to go with the main input, and lists them in `view`, as yet without nodes.
    std::vector<NamedInput> openOthers(const Dataset& whole);
};

}  // namespace texelscope
