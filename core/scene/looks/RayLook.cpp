#include "core/scene/looks/RayLook.h"

#include "core/scene/looks/ColourMaps.h"

namespace texelscope {
namespace {

Rgba opaqueColourOf(Argb colour) {
    const Float3 light = Int3{redOf(colour), greenOf(colour), blueOf(colour)}.as<float>() / 255.0F;
    return {light.x, light.y, light.z, 1};
}

Rgba mixed(const Rgba& one, const Rgba& other, double fraction) {
    return one + ((other - one) * static_cast<float>(fraction));
}

RayLayer::Scale scaleOf(const ValueRange& range) {
    return {static_cast<float>(range.low), static_cast<float>(RayLayer::cells / range.width())};
}

/// One channel's contribution to the picture.
struct Part {
    int channel = 0;
    ToneMapping tone;
    /// The channel's colour, if it has one in place of a colour map.
    std::optional<Rgba> tint;
};

void setColours(RayLayer& layer, const Part& part, const VolumeLayer& shown) {
    const ColourMap map = colourMapOf(part.tint ? "gray" : part.tone.colourMap, part.tone.curve());
    for (int cell = 0; cell < RayLayer::cells; ++cell) {
        const Rgba colour = opaqueColourOf(map.at(cell));
        const double alpha =
            shown.opacity * (shown.hidesLow ? std::min(4.0 * cell / RayLayer::cells, 1.0) : 1);
        layer.colours.at(cell) = (part.tint ? mixed(opaqueColourOf(0), *part.tint, colour.red) : colour) *
                                 static_cast<float>(alpha);
    }
}

void setTransfer(RayLayer& layer, const Part& part, const TransferFunction& transfer) {
    const ValueRange& range = part.tone.range;
    const double low = transfer.valueOf(transfer.points.front().place, range);
    const double high = transfer.valueOf(transfer.points.back().place, range);
    // The first and the last cell lie beyond the points.
    const double cellWidth = std::max(high - low, range.width() / 1e4) / (RayLayer::cells - 2);
    layer.transfer = scaleOf({low - cellWidth, low + ((RayLayer::cells - 1) * cellWidth)});
    const ColourMap map = colourMapOf(part.tone.colourMap, part.tone.curve());
    layer.firstVisible = -Span::endless;
    for (int cell = 0; cell < RayLayer::cells; ++cell) {
        const double value = low + ((cell - 0.5) * cellWidth);
        const auto [before, after, fraction] = transfer.around(transfer.placeOf(value, range));
        const double opacity = std::min(std::lerp(before.opacity, after.opacity, fraction), 0.999);
        const Rgba colour = part.tint.value_or(matterColour(transfer, part.tone, map, value));
        layer.sums.at(cell + 1) = layer.sums.at(cell) + (colour * static_cast<float>(-std::log1p(-opacity)));
        if (layer.sums.at(cell + 1).alpha == 0) layer.firstVisible = static_cast<float>(value);
    }
}

RayLayer matterLayerOf(const Part& part, const VolumeLayer& shown, const Rays& rays) {
    const TransferFunction& transfer = shown.transfer;
    const ValueRange& range = part.tone.range;
    RayLayer layer{.channel = part.channel,
                   .opacity = static_cast<float>(shown.opacity),
                   .addsLight = shown.addsLight,
                   .isSmoke = transfer.matter == TransferFunction::Matter::Smoke};
    if (rays.mode < RenderMode::Composite || rays.planeCount > 0) setColours(layer, part, shown);
    if (rays.planeCount > 0) layer.range = scaleOf(range);
    if (isProjection(rays.mode)) layer.projected = scaleOf(transfer.projected(rays.mode, range));
    const double spread = transfer.points.back().place - transfer.points.front().place;
    if (rays.mode >= RenderMode::Composite)
        layer.steepness =
            static_cast<float>((transfer.followsRange || spread <= 0 ? range.width() : spread) / 80);
    if (rays.mode == RenderMode::Composite) setTransfer(layer, part, transfer);
    if (rays.mode == RenderMode::Surface) {
        layer.surface = static_cast<float>(transfer.valueOf(transfer.surface, range));
        layer.lowIsInside = transfer.matter == TransferFunction::Matter::SignedDistance;
        layer.surfaceColour = part.tint.value_or(opaqueColourOf(0xf0dcc0));
        // A layer over another is told from it by the colour that its slices have at that level.
        if (!part.tint && shown.hidesLow)
            layer.surfaceColour = matterColour(
                transfer, part.tone, colourMapOf(part.tone.colourMap, part.tone.curve()), layer.surface);
    }
    return layer;
}

RayLayer objectLayerOf(const Part& part, const VolumeLayer& shown) {
    constexpr double solidFrom = 0.4;
    const bool isMapped = part.tint || shown.content != VolumeLayer::Content::Labels;
    RayLayer layer{.channel = part.channel,
                   .kind = isMapped ? RayLayer::Kind::MappedObjects : RayLayer::Kind::Labels,
                   .opacity = static_cast<float>(std::min(shown.opacity / solidFrom, 1.0)),
                   .addsLight = shown.addsLight,
                   .zeroIsEmpty = shown.content != VolumeLayer::Content::ObjectValues};
    if (part.tint) {
        layer.colours.fill(*part.tint);
    } else if (isMapped) {
        layer.range = scaleOf(part.tone.range);
        setColours(layer, part, {});
    }
    return layer;
}

}  // namespace

std::vector<RayLayer> rayLayersOf(const VolumeLayer& layer, const Rays& rays) {
    std::vector<Part> parts;
    parts.reserve(layer.tinted.size() + 1);
    for (const auto& [index, range, colour] : layer.tinted) {
        parts.push_back({index, layer.tone, opaqueColourOf(colour)});
        parts.back().tone.range = range;
    }
    if (parts.empty())
        parts.push_back({layer.channel, layer.tone,
                         layer.colour ? std::optional(opaqueColourOf(*layer.colour)) : std::nullopt});
    std::vector<RayLayer> channels;
    channels.reserve(parts.size());
    for (const Part& part : parts) {
        channels.push_back(layer.content == VolumeLayer::Content::Values ? matterLayerOf(part, layer, rays)
                                                                         : objectLayerOf(part, layer));
        channels.back().joinsPrevious = channels.size() > 1;
    }
    return channels;
}

Rgba matterColour(const TransferFunction& transfer, const ToneMapping& tone, const ColourMap& colourMap,
                  double value) {
    const double fraction = std::clamp((value - tone.range.low) / tone.range.width(), 0.0, 1.0);
    // A dark grey volume would not show its shading, so the plain grey map is replaced by the colours of
    // clay, or of smoke.
    const Rgba plain =
        transfer.matter == TransferFunction::Matter::Smoke
            ? opaqueColourOf(0xe8ecf2)
            : mixed(opaqueColourOf(0xe08448), opaqueColourOf(0xfff6e8), tone.curve()(fraction));
    const Rgba mapped = tone.colourMap == ToneMapping().colourMap
                            ? plain
                            : opaqueColourOf(colourMap.at(std::min(static_cast<int>(fraction * 256), 255)));
    const auto colourOf = [&](const TransferFunction::Point& point) {
        return point.colour ? opaqueColourOf(*point.colour) : mapped;
    };
    const auto [before, after, between] = transfer.around(transfer.placeOf(value, tone.range));
    return mixed(colourOf(before), colourOf(after), between);
}

}  // namespace texelscope
