#pragma once

#include "core/view/looks/TransferFunction.h"

namespace texelscope {

/// How values become colours.
struct ToneMapping {
    /// Brightens by narrowing the range, so that the range's numbers always match what is shown.
    void setExposure(double stops);
    /// Sets the range, and resets the exposure to 0.
    void setRange(const ValueRange& unexposed);
    /// Applies the gamma and any sRGB encoding to a fraction of the range. Shading.cpp defines this function,
    /// from Colouring.glsl.
    double operator()(double fraction) const;

    bool operator==(const ToneMapping&) const = default;

    ValueRange range;
    std::string colourMap = "gray";
    double gamma = 1;
    double exposure = 0;
    /// Whether the values are linear light, which is encoded as sRGB for the screen.
    bool encodesSrgb = false;
};

/// How one channel is shown in a composite. The channel keeps this range when it is shown alone, too.
struct ChannelLook {
    /// The channel's colour, as 0xRRGGBB.
    std::uint32_t colour = 0xffffff;
    ValueRange range;
    bool shown = true;

    bool operator==(const ChannelLook&) const = default;
};

/// The part of a view that belongs to the quantity on screen: a scan and its edges each have their own.
struct Colouring {
    static constexpr int mostBlended = 8;

    /// The colouring for a dataset's initial view. The ranges are yet to be found.
    static Colouring usualFor(const Dataset& dataset);

    bool operator==(const Colouring&) const = default;

    Derivation derivation;
    /// The channel that is shown alone. Without a channel, a group of channels is shown in colour.
    std::optional<int> channel;
    std::size_t group = 0;
    /// One look for each channel, if the channels are separate measurements. The chosen channel's range is in
    /// `valueTone`.
    std::vector<ChannelLook> looks;
    /// Whether the visible channels are added up, each in its own colour.
    bool blended = false;
    ToneMapping valueTone;
    /// The range that was fitted automatically. While `valueTone` still has this range, the user has not
    /// changed it, and it is fitted again when the filters are edited.
    std::optional<ValueRange> fittedRange;
    /// Whether alpha lets a checkerboard show through. Otherwise alpha is ignored.
    bool checkerboard = true;
    /// Whether slices have a line where their values change sign.
    bool showsZeroLines = false;
    TransferFunction transfer;
    /// The initial transfer function, which was chosen to suit the values.
    TransferFunction firstTransfer;
};

}  // namespace texelscope
