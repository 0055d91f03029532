#include "core/scene/volumes/VolumeLayers.h"

#include "core/scene/items/ItemObjects.h"
#include "core/scene/items/Scene.h"
#include "core/scene/looks/ColourMaps.h"

namespace texelscope {
namespace {

std::vector<VolumeLayer::TintedChannel> tintedChannelsOf(const Item& item, const ValueRange& range) {
    std::vector<VolumeLayer::TintedChannel> tinted;
    if (item.usesColourMap()) return tinted;
    const std::vector<int> channels = item.isBlended() ? item.shownChannels() : item.rangedChannels();
    tinted.reserve(channels.size());
    for (const int channel : channels) {
        if (item.isBlended())
            tinted.push_back(
                {channel, item.view.looks.at(channel).range, item.view.looks.at(channel).colour});
        else
            tinted.push_back(
                {channel, range, channels.size() == 1 ? 0xffffffU : 0xff0000U >> (8 * tinted.size() % 24)});
    }
    return tinted;
}

VolumeLayer volumeLayerOf(const SceneLayer& over) {
    VolumeLayer layer = over.style == Layer::Style::Colours ? ownLayerOf(*over.item)
                                                            : VolumeLayer{.image = over.image,
                                                                          .dataset = over.item->dataset,
                                                                          .grid = over.item->grid,
                                                                          .channel = over.channel,
                                                                          .tone = over.tone,
                                                                          .hidesLow = over.hidesLow};
    layer.opacity = over.opacity;
    layer.addsLight = over.blending == Blending::Add || over.blending == Blending::Lighten;
    if (over.showsLabels())
        std::tie(layer.content, layer.colour) = std::pair(VolumeLayer::Content::Labels, over.colour);
    else if (over.isOfObjects)
        layer.content = VolumeLayer::Content::ObjectValues;
    else if (over.style == Layer::Style::Values && !over.hidesLow &&
             over.tone.range.low == -over.tone.range.high)
        layer.transfer = transferNamed("signed");
    return layer;
}

}  // namespace

bool showsSurfaces(const Item& drawn) {
    const ViewState& view = drawn.view;
    return drawn.dataset->kind != ValueKind::Quantity && !view.comparing.showsError() &&
           view.transfer.points == view.firstTransfer.points &&
           view.transfer.surface == view.firstTransfer.surface;
}

VolumeLayer ownLayerOf(const Item& drawn) {
    const ToneMapping& tone =
        drawn.view.comparing.showsError() ? drawn.view.errorTone : drawn.colouringOf(false).valueTone;
    VolumeLayer layer{.image = drawn.image(),
                      .dataset = drawn.dataset,
                      .grid = drawn.grid,
                      .channel = drawn.shownChannels().front(),
                      .tinted = tintedChannelsOf(drawn, tone.range),
                      .tone = tone,
                      .transfer = drawn.shownTransfer()};
    // Plain grey would lose the low labels in the dark.
    ToneMapping ofLabels = tone;
    if (tone.colourMap == ToneMapping().colourMap) ofLabels.colourMap = labelColourMap;
    if (showsSurfaces(drawn) && drawn.view.rendering.mode != RenderMode::Slice)
        layer.content = hasLabelColours(*drawn.dataset, ofLabels) ? VolumeLayer::Content::Labels
                                                                  : VolumeLayer::Content::MappedLabels;
    layer.image = withIdsFolded(layer.image, tone, layer.content == VolumeLayer::Content::Labels);
    return layer;
}

std::vector<VolumeLayer> volumeLayersOf(const Item& item) {
    const Scene scene(item);
    std::vector<VolumeLayer> layers;
    // A picture needs a layer, so a hidden image stays, with no opacity, while nothing else is shown.
    if (item.view.isVisible || scene.layers.empty())
        layers.emplace_back(ownLayerOf(scene.base)).opacity = item.view.shownOpacity();
    std::ranges::transform(scene.layers, std::back_inserter(layers), volumeLayerOf);
    return layers;
}

}  // namespace texelscope
