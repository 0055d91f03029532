#include "core/scene/looks/Colouring.h"

#include "core/engine/steps/Filters.h"
#include "core/scene/looks/ColourMaps.h"

#include <algorithm>
#include <cmath>

namespace texelscope {

void ToneMapping::setExposure(double stops) {
    constexpr double most = 40;
    stops = std::clamp(stops, -most, most);
    const double factor = std::exp2(exposure - stops);
    // A range that is far from zero would slide off its data if both its ends were scaled.
    const double anchor = isLogarithmic ? 0 : std::clamp(0.0, range.low, range.high);
    range = {anchor + ((range.low - anchor) * factor), anchor + ((range.high - anchor) * factor)};
    exposure = stops;
}

void ToneMapping::setRange(const ValueRange& unexposed) {
    range = unexposed;
    exposure = 0;
}

void ToneMapping::confine() {
    gamma = std::clamp(gamma, 0.1, 10.0);
    isLogarithmic = isLogarithmic && range.high > 0;
    if (isLogarithmic) range.low = range.low > 0 ? std::max(range.low, range.high * 1e-30) : range.high / 1e4;
}

double ToneMapping::placeOf(double value) const {
    return isLogarithmic ? std::log(value / range.low) / std::log(range.high / range.low)
                         : (value - range.low) / range.width();
}

double ToneMapping::valueAt(double place) const {
    return isLogarithmic ? range.low * std::pow(range.high / range.low, place)
                         : range.low + (place * range.width());
}

bool hasLabelColours(const Dataset& dataset, const ToneMapping& tone) {
    return (dataset.kind == ValueKind::Labels || tone.holdsIds) && tone.colourMap == labelColourMap;
}

bool hasLargeIds(const Dataset& dataset, const ValueRange& range) {
    const ScalarType type = dataset.layout.image.type;
    return !isFloat(type) && bytesOf(type) >= 4 && dataset.storesValues() &&
           std::max(-range.low, range.high) > FoldedIds::modulus;
}

ImageRequest withIdsFolded(ImageRequest image, const ToneMapping& tone, bool isLabels) {
    if (isLabels && hasLargeIds(image.described(), tone.range)) image.node = foldedIdsOf(image.node);
    return image;
}

Colouring Colouring::usualFor(const Dataset& dataset) {
    Colouring usual;
    if (!dataset.isColour) usual.channel = 0;
    if (dataset.invertedGrey) usual.valueTone.colourMap = "gray_r";
    if (dataset.kind == ValueKind::Labels) usual.valueTone.colourMap = labelColourMap;
    constexpr std::int64_t mostLooks = 64;
    const std::int64_t channels = dataset.layout.image.channels;
    if (!dataset.isColour && channels > 1 &&
        channels <= (dataset.channelDisplays.empty() ? mostBlended : mostLooks))
        for (std::int64_t channel = 0; channel < channels; ++channel) {
            const std::optional<std::uint32_t> own = channel < std::ssize(dataset.channelDisplays)
                                                         ? dataset.channelDisplays[channel].colour
                                                         : std::nullopt;
            usual.looks.push_back({.colour = own.value_or(defaultChannelColour(dataset, channel)),
                                   .shown = channel < mostBlended});
        }
    usual.blended = !dataset.channelDisplays.empty();
    usual.valueTone.encodesSrgb = dataset.isColour && dataset.encoding.linearLight;
    return usual;
}

}  // namespace texelscope
