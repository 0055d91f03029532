#pragma once

#include "core/engine/graph/ImageRequest.h"
#include "core/scene/looks/TransferFunction.h"
#include "core/scene/looks/ViewTransform.h"
#include <map>

namespace texelscope {

/// How values become colours.
struct ToneMapping {
    /// Brightens by narrowing the range, so that the range's numbers always match what is shown.
    void setExposure(double stops);
    /// Sets the range, and resets the exposure to 0.
    void setRange(const ValueRange& unexposed);
    /// Brings the numbers into their limits. A logarithmic range must be above 0.
    void confine();
    /// Whether the values are taken for linear light, which goes through `transform` and is encoded as sRGB.
    bool showsLight() const { return encodesSrgb && !isLogarithmic; }
    /// The function from a fraction of the range to a fraction of the colour map. Shading.cpp defines this,
    /// from Colouring.glsl.
    std::function<double(double)> curve() const;
    /// Convert between a value and its place along a colour bar or a scale, from 0 to 1.
    double placeOf(double value) const;
    double valueAt(double place) const;

    bool operator==(const ToneMapping&) const = default;

    ValueRange range;
    std::string colourMap = "gray";
    double gamma = 1;
    double exposure = 0;
    /// Whether the values are linear light, which is encoded as sRGB for the screen.
    bool encodesSrgb = false;
    /// Whether equal ratios, and not equal differences, are equally far apart in the colour map.
    bool isLogarithmic = false;
    /// Whether the values are a render's ids, which the colour map of labels tells apart as it does labels.
    bool holdsIds = false;
    ViewTransform transform;
};

/// How one channel is shown in a composite. The channel keeps this range when it is shown alone, too.
struct ChannelLook {
    /// The channel's colour, as 0xRRGGBB.
    std::uint32_t colour = 0xffffff;
    ValueRange range;
    bool shown = true;

    bool operator==(const ChannelLook&) const = default;
};

/// How red, green and blue are shown as a normal. The ends of the range stand for −1 and 1.
struct NormalView {
    enum class Style : std::uint8_t { Off, Colours, Lit, LengthError };

    bool operator==(const NormalView&) const = default;

    Style style = Style::Off;
    /// Whether z is worked out from x and y, as it always is for two channels.
    bool rebuildsZ = false;
    /// Whether green points down, as in Direct3D's maps, and not up.
    bool flipsGreen = false;
    /// The direction to the light, to the right and up. The rest of a unit vector points at the viewer.
    double lightRight = -0.5;
    double lightUp = 0.5;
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
    /// The name of the render's pass that `valueTone` is for, and the tones of the other passes by their
    /// names.
    std::string pass;
    std::map<std::string, ToneMapping> passTones;
    /// The range that was fitted automatically. While `valueTone` still has this range, the user has not
    /// changed it, and it is fitted again when the filters are edited.
    std::optional<ValueRange> fittedRange;
    /// Whether alpha lets a checkerboard show through. Otherwise alpha is ignored.
    bool checkerboard = true;
    /// What a group's red, green, blue and alpha are taken from, as up to four of "rgba01". Empty for each
    /// its own.
    std::string swizzle;
    NormalView normals;
    /// Whether slices have a line where their values change sign.
    bool showsZeroLines = false;
    TransferFunction transfer;
    /// The initial transfer function, which was chosen to suit the values.
    TransferFunction firstTransfer;
};

/// Whether each value has a colour of its own, as a label has.
bool hasLabelColours(const Dataset& dataset, const ToneMapping& tone);

/// Whether an image has integers within a range that floats cannot tell apart.
bool hasLargeIds(const Dataset& dataset, const ValueRange& range);

/// The image to draw in the colours of labels. Views hold floats, so large ids are folded into smaller ones.
ImageRequest withIdsFolded(ImageRequest image, const ToneMapping& tone, bool isLabels);

/// Whether a text is a swizzle that a colouring can have.
inline bool isSwizzle(std::string_view text) {
    return text.size() <= 4 && text.find_first_not_of("rgba01") == std::string_view::npos;
}

}  // namespace texelscope
