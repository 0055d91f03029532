#pragma once

#include "core/view/looks/TransferFunction.h"

namespace texelscope {

/// How values become colours.
struct ToneMapping {
    /// Brightens by narrowing the range, so that the range's numbers always tell the truth.
    void setExposure(double stops);
    /// Takes a range as the one for an exposure of 0.
    void setRange(const ValueRange& unexposed);
    /// Takes a share of the range, from 0 to 1, through the gamma and any encoding.
    double operator()(double fraction) const;

    bool operator==(const ToneMapping&) const = default;

    ValueRange range;
    std::string colourMap = "gray";
    double gamma = 1;
    double exposure = 0;
    /// The values are in proportion to light, and are encoded as sRGB for the screen.
    bool encodesSrgb = false;
};

/// One channel's part in a composite. It keeps its range when it is shown alone, too.
struct ChannelLook {
    /// As 0xRRGGBB.
    std::uint32_t colour = 0xffffff;
    ValueRange range;
    bool shown = true;

    bool operator==(const ChannelLook&) const = default;
};

/// The part of a view that belongs to the quantity on screen: a scan and its edges each have their own.
struct Colouring {
    static constexpr int mostBlended = 8;

    /// For the first sight of a dataset, with its ranges yet to be found.
    static Colouring usualFor(const Dataset& dataset);

    bool operator==(const Colouring&) const = default;

    Derivation derivation;
    /// Without one, a group of channels is shown in colour.
    std::optional<int> channel;
    std::size_t group = 0;
    /// One for each channel of data whose channels are separate measurements. The chosen channel's range is
    /// the tone's.
    std::vector<ChannelLook> looks;
    /// Those that are shown are added up, each in its colour.
    bool blended = false;
    ToneMapping valueTone;
    /// While the tone has this range, the user has not touched it, and it follows edits of the filters.
    std::optional<ValueRange> fittedRange;
    /// Alpha lets a checkerboard show through. Otherwise it is ignored.
    bool checkerboard = true;
    TransferFunction transfer;
    /// The one that was found to suit the values.
    TransferFunction firstTransfer;
};

}  // namespace texelscope
