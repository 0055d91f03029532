#pragma once

#include "app/Invocation.h"
#include "core/view/scene/InitialView.h"

namespace texelscope {

/// What the window and the render command share.
struct ViewingInvocation : Invocation {
    /// `more`, then the options of the view and the shared ones.
    Options withViewingOptions(Options more);
    /// Each side is at most `most`.
    Option sizeOption(std::string help, int most);
    Opening opening() const { return {.options = openOptions(), .dataset = dataset, .selection = selection}; }

    /// Opens the files of --with to go with the main input, and lists them in `view`, as yet without nodes.
    std::vector<NamedInput> openOthers(const Dataset& whole);

    InitialView view;
    std::optional<std::pair<int, int>> size;
};

}  // namespace texelscope
