#pragma once

#include "core/engine/analysis/ObjectTable.h"
#include "core/scene/items/Item.h"

namespace texelscope {

inline constexpr std::string_view columnColourMap = "viridis";

/// Whether an item's result is a mask or labels.
bool hasObjects(const Item& item);

/// The channel of an item's result that is measured, in the image on screen.
ImageRequest labelsOf(const Item& item);

/// The image that an item's objects can be laid over. Null if its steps have not found them in one.
SharedNode imageUnder(const Item& item);

/// Whether the views show an item's own objects, and not something in their place.
bool showsObjects(const Item& item);

/// Whether the views show an item's objects over the image that they were found in.
bool isTinted(const Item& item);

/// The item as it is drawn under its layers, where the image under its objects takes their place.
Item drawnItem(const Item& item);

/// Changes the colouring of what the views show, which under objects is their image.
void editDrawnColouring(Item& item, const std::function<void(ViewState&)>& change);
inline void editDrawnTone(Item& item, const std::function<void(ToneMapping&)>& change) {
    editDrawnColouring(item, [&](ViewState& view) { change(view.tone()); });
}

/// The item of a scene whose objects the table lists: that of the active layer, or else the scene's own, or
/// else that of the uppermost layer that has any. Null if there is none.
const Item* listedItemOf(const Item& scene);

/// The values that are measured in those objects unless the user picks others. Null if there are none.
SharedNode valuesUnder(const Item& scene);

/// The image of those objects and values that is on screen. Labels of one frame serve every frame of a
/// series.
Subresource listedImageOf(const Item& scene);

/// The tone of the column that those objects are coloured by, if they are.
std::optional<ToneMapping> columnToneOf(const Item& scene);

/// Whether an image has been looked up from those objects, and not from earlier ones.
bool isOfListedLabels(const std::optional<ImageRequest>& image, const Item& scene);

}  // namespace texelscope
