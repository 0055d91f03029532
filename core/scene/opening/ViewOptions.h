#pragma once

#include "core/base/Option.h"
#include "core/scene/opening/InitialView.h"

namespace texelscope {

inline constexpr std::array<std::string_view, 4> paneNames{"x", "y", "z", "3d"};
inline constexpr int largestPictureSide = 8192;

/// The options that say how an image is to be shown, which the window, the render command and Python share.
struct ViewOptions {
    Options lookOptions();
    /// The option --size, which allows up to `most` pixels on each side.
    Option sizeOption(std::string help, int most);

    /// Gives `view` the transform that --tonemap, --ocio and --ocio-input ask for together.
    void settleToneMap();
    /// Throws Error if --slab is given for a view that has none.
    void requireSlabFits() const;
    /// Throws BadData unless an image has the panes and the view that the options ask for.
    void requireOffered(const ImageRequest& image, const std::vector<int>& panes) const;

    InitialView view;
    std::optional<std::pair<int, int>> size;

private:
    std::optional<std::string> m_toneMap;
    OcioView m_ocio;
};

/// Reads a number. Throws Error unless it is within a range.
double parseWithin(const std::string& text, const ValueRange& allowed);

}  // namespace texelscope
