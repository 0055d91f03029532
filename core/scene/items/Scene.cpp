#include "core/scene/items/Scene.h"
#include "core/scene/items/ItemObjects.h"

namespace texelscope {
namespace {

enum OwnLayer : std::int8_t { SelectionLayer = -1, ColumnLayer = -2, FirstChannelLayer = -3 };

constexpr std::uint32_t tintColour = 0xff5a3c;

SceneLayer layerOfObjects(const Item& item, const Layer& look, const ImageRequest& image) {
    SceneLayer layer{look, std::make_shared<const Item>(item), image};
    layer.isOfObjects = true;
    layer.hidesLow = false;
    return layer;
}

/// The layers of the objects that an item's steps have found. The masks of several channels are told apart by
/// their channels' colours.
std::vector<SceneLayer> tintsOf(const Item& item) {
    const ObjectsView& objects = item.view.objects;
    const bool isOutlined = objects.style == ObjectsView::Style::Outlines;
    const std::vector<int> channels = item.rangedChannels();
    std::vector<SceneLayer> tints;
    for (const int channel : item.isBlended() ? item.shownChannels() : channels) {
        if (item.isBlended() && !item.view.looks.at(channel).shown) continue;
        SceneLayer& tint = tints.emplace_back(
            layerOfObjects(item,
                           {.itemId = FirstChannelLayer - channel,
                            .style = isOutlined ? Layer::Style::Outlines : Layer::Style::Labels,
                            .opacity = isOutlined ? 1 : objects.opacity},
                           item.shownImage()));
        tint.channel = channel;
        if (item.dataset->kind != ValueKind::Mask) continue;

        tint.colour = tintColour;
        if (item.isBlended()) tint.colour = item.view.looks.at(channel).colour;
        if (item.isComposite() && channels.size() > 1)
            tint.colour = defaultChannelColour(*item.dataset, tints.size() - 1);
    }
    return tints;
}

/// The layer that colours the listed objects by a column. A colour is read against a bar, so less of the
/// image shows through it than through the labels.
SceneLayer columnLayerOf(const Item& scene, const ToneMapping& tone, double opacityOfLabels) {
    SceneLayer layer = layerOfObjects(
        *listedItemOf(scene),
        {.itemId = ColumnLayer, .opacity = std::sqrt(std::sqrt(opacityOfLabels)), .tone = tone},
        *scene.view.objects.colours);
    layer.name = scene.view.objects.colourColumn;
    return layer;
}

SceneLayer selectionLayerOf(const Item& scene) {
    const Item* const listed = listedItemOf(scene);
    const bool isOnWhite = listed == &scene && !isTinted(scene) && scene.dataset->kind == ValueKind::Mask;
    return layerOfObjects(*listed,
                          {.itemId = SelectionLayer,
                           .style = Layer::Style::Outlines,
                           .opacity = 1,
                           .colour = isOnWhite ? tintColour : 0xffffff},
                          *scene.view.objects.selected);
}

}  // namespace

Scene::Scene(const Item& item) : base(drawnItem(item)) {
    const ObjectsView& objects = item.view.objects;
    const std::optional<ToneMapping> columnTone = columnToneOf(item);
    const int colouredId = columnTone ? listedItemOf(item)->id : -1;
    if (colouredId == item.id && objects.isVisible)
        layers = {columnLayerOf(item, *columnTone, isTinted(item) ? objects.opacity : 1)};
    else if (isTinted(item) && objects.isVisible)
        layers = tintsOf(item);
    for (const Layer& layer : item.view.layers) {
        const auto found = item.layerItems.find(layer.itemId);
        if (!layer.isVisible || found == item.layerItems.end()) continue;
        const Item& over = *found->second;
        layers.push_back(
            layer.itemId == colouredId
                ? columnLayerOf(item, *columnTone, layer.opacity)
                : SceneLayer{layer, found->second,
                             withIdsFolded(over.shownImage(), over.view.valueTone, layer.showsLabels()),
                             over.shownChannels().front(), layer.showsLabels(), over.dataset->name});
    }
    if (isOfListedLabels(objects.selected, item)) layers.push_back(selectionLayerOf(item));
}

const Layer* findLayer(const ViewState& view, int itemId) {
    const auto found = std::ranges::find(view.layers, itemId, &Layer::itemId);
    return found != view.layers.end() ? &*found : nullptr;
}

void followLayers(Item& item, const std::function<const Item*(int)>& find) {
    std::erase_if(item.view.layers, [&](const Layer& layer) {
        return layer.itemId == item.id || find(layer.itemId) == nullptr;
    });
    if (findLayer(item.view, item.view.activeLayerId) == nullptr) item.view.activeLayerId = 0;
    item.layerItems.clear();
    for (const Layer& layer : item.view.layers) {
        Item over = *find(layer.itemId);
        // Only the item's own image is drawn, and not the scene that it has by itself.
        over.view.layers.clear();
        over.layerItems.clear();
        over.view.comparing = {};
        over.compared = {};
        if (over.dataset->layout.frames == item.dataset->layout.frames)
            over.view.subresource.frame = item.view.subresource.frame;
        item.layerItems[layer.itemId] = std::make_shared<const Item>(std::move(over));
    }
}

}  // namespace texelscope
