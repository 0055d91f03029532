#include "core/scene/opening/InitialLayer.h"
#include "core/engine/analysis/FittingRange.h"
#include "core/scene/items/Scene.h"
#include "core/scene/looks/ColourMaps.h"
#include "core/scene/opening/InitialView.h"

namespace texelscope {
namespace {

/// Whether labels seem to have only one value besides 0.
bool isMask(const Item& item, DeviceContext& context, const Task& task) {
    const std::array channel{item.shownChannels().front()};
    const double highest = sampledRange(context, item.shownImage(), channel, task).range.high;
    const std::vector<double> values = typicalValues(context, item.shownImage(), channel, task);
    // The small objects of many labels may all escape the sample, so a mask's value must be a usual one.
    return highest <= 1 ||
           ((highest == 255 || highest == 65535) &&
            std::ranges::all_of(values, [&](double value) { return value == 0 || value == highest; }));
}

}  // namespace

Layer initialLayerOf(const Item& item, std::optional<bool> isLabels, DeviceContext& context,
                     const Task& task) {
    Layer layer{.itemId = item.id};
    const ImageRequest image = item.shownImage();
    const std::array channel{item.shownChannels().front()};
    context.provider().hold(image, task);
    const bool diverges = firstRange(context, image, channel, task).diverges;
    layer.tone.range = item.view.valueTone.range;
    layer.tone.colourMap = item.view.valueTone.colourMap;
    if (layer.tone.colourMap == ToneMapping().colourMap || layer.tone.colourMap == labelColourMap)
        layer.tone.colourMap = diverges ? divergingColourMap : "inferno";
    layer.hidesLow = !diverges;

    if (!isLabels && item.dataset->kind != ValueKind::Quantity) isLabels = true;
    if (!isLabels && item.shownChannels().size() > 2 - (item.isBlended() ? 1U : 0U)) {
        layer.style = Layer::Style::Colours;
        if (item.isBlended()) std::tie(layer.blending, layer.opacity) = std::pair(Blending::Add, 1.0);
    } else if (isLabels ? *isLabels : holdsLabels(context, image, channel.front(), task)) {
        layer.style = Layer::Style::Labels;
        if (isMask(item, context, task)) layer.colour = maskColours.front();
    }
    return layer;
}

void addOnTop(Layers& layers, Layer layer) {
    std::erase_if(layers, [&](const Layer& old) { return old.itemId == layer.itemId; });
    const auto usesOf = [&](std::uint32_t colour) {
        return std::ranges::count_if(layers, [&](const Layer& other) {
            return other.showsLabels() && other.colour.value_or(maskColours.front()) == colour;
        });
    };
    if (layer.colour) layer.colour = std::ranges::min(maskColours, {}, usesOf);
    layers.push_back(std::move(layer));
}

Item withLayers(Item item, std::vector<Item> listed, DeviceContext& context, const Task& task) {
    for (int id = item.id; Item & over : listed) {
        over.id = ++id;
        over = withInitialLook(std::move(over), true, context, task);
        addOnTop(item.view.layers, initialLayerOf(over, std::nullopt, context, task));
        followStyle(over, item.view.layers.back());
    }
    followLayers(item, [&](int id) { return &listed.at(id - item.id - 1); });
    return item;
}

void followStyle(Item& item, const Layer& layer) {
    // What a step has made of a file, such as a mask of a scan, says nothing of the file's own values.
    if (item.view.derivation.empty() && layer.style != Layer::Style::Colours)
        item.takeForLabels(layer.showsLabels());
}

}  // namespace texelscope
