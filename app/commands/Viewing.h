#pragma once

#include "app/Invocation.h"
#include "core/view/opening/InitialView.h"

namespace texelscope {

inline constexpr std::array<std::string_view, 4> paneNames{"x", "y", "z", "3d"};

/// The options and the state that the window and the render command share.
struct ViewingInvocation : Invocation {
    /// Appends the options of the view, and then the shared options, to `more`.
    Options withViewingOptions(Options more);
    /// The option --size, which allows up to `most` pixels on each side.
    Option sizeOption(std::string help, int most);
    Opening opening() const { return {.options = openOptions(), .dataset = dataset, .selection = selection}; }

    /// Opens the files of --with to go with the main input, and lists them in `view`, as yet without nodes.
    std::vector<NamedInput> openOthers(const Dataset& whole);

    /// Gives `view` the transform that --tonemap, --ocio and --ocio-input ask for together.
    void settleToneMap();

    InitialView view;
    std::optional<std::pair<int, int>> size;

private:
    std::optional<std::string> m_toneMap;
    OcioView m_ocio;
};

/// Reads a number. Throws Error unless it is within a range.
double parseWithin(const std::string& text, const ValueRange& allowed);

}  // namespace texelscope
