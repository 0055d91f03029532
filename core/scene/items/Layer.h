#pragma once

#include "core/scene/looks/Colouring.h"

namespace texelscope {

/// How a layer's colours meet those under it.
enum class Blending : std::uint8_t { Cover, Add, Multiply, Lighten };

/// Another item in an item's scene, and how it looks there.
struct Layer {
    /// The first three show one channel. With `Colours`, the item's channels look as they do by themselves.
    enum class Style : std::uint8_t { Values, Labels, Outlines, Colours };

    bool showsLabels() const { return style == Style::Labels || style == Style::Outlines; }
    bool operator==(const Layer&) const = default;

    int itemId = 0;
    bool isVisible = true;
    Style style = Style::Values;
    double opacity = 0.5;
    Blending blending = Blending::Cover;
    ToneMapping tone;
    /// Values up to the low end of the range are clear.
    bool hidesLow = true;
    /// One colour for all labels, as 0xRRGGBB. Without it, each label has its own.
    std::optional<std::uint32_t> colour;
};

/// Layers in the order in which they are drawn.
using Layers = std::vector<Layer>;

}  // namespace texelscope
