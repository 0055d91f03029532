#pragma once

#include "core/scene/items/Item.h"

namespace texelscope {

/// The colours that masks get in turn. The first is that of the label 1.
inline constexpr std::array<std::uint32_t, 8> maskColours{0xff2626, 0x2fd66b, 0x3f9dff, 0xffd23f,
                                                          0xc77dff, 0x2fe0e0, 0xff8f33, 0xff7ac8};

/// A layer that is drawn, with its image.
struct SceneLayer : Layer {
    /// The item whose look the style `Colours` takes, and whose description and grid place the image.
    std::shared_ptr<const Item> item;
    ImageRequest image;
    int channel = 0;
    /// The image has one value for each object, which must not be blended with its neighbours'.
    bool isOfObjects = false;
    /// What a colour bar calls the quantity.
    std::string name;
};

/// All that the slices and the 3D view draw for an item. The views' camera and crosshair are those of `base`.
struct Scene {
    explicit Scene(const Item& item);

    /// The lowest image, as `drawnItem` gives it.
    Item base;
    /// The visible layers, lowest first. Those for the item's own objects, for a column's colours and for the
    /// selection have negative ids.
    std::vector<SceneLayer> layers;
};

/// The layer of a scene that has an id, or null.
const Layer* findLayer(const ViewState& view, int itemId);

/// Gives an item the present state of its layers' items, and drops the layers of those that `find` lacks.
void followLayers(Item& item, const std::function<const Item*(int)>& find);

}  // namespace texelscope
