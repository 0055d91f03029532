#pragma once

#include "core/engine/DeviceContext.h"
#include "core/scene/items/Item.h"

namespace texelscope {

/// The first look of an item as a layer over others. Unless `isLabels` says what its values are, they decide
/// that. A mask gets the first of the `maskColours`. The item must be ready.
Layer initialLayerOf(const Item& item, std::optional<bool> isLabels, DeviceContext& context,
                     const Task& task);

/// Puts a layer on top of a scene, in place of any other of its item. A mask gets a colour that no other
/// there has.
void addOnTop(Layers& layers, Layer layer);

/// A ready item with some listed items as its layers, each in its first look.
Item withLayers(Item item, std::vector<Item> listed, DeviceContext& context, const Task& task);

/// Has an item taken for labels, or for a quantity, as the style of its layer says.
void followStyle(Item& item, const Layer& layer);

}  // namespace texelscope
