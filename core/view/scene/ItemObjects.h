#pragma once

#include "core/engine/analysis/ObjectTable.h"
#include "core/view/scene/Item.h"

namespace texelscope {

inline constexpr std::string_view columnColourMap = "viridis";

/// Whether an item's result is a mask or labels.
bool hasObjects(const Item& item);

/// The channel of an item's result that is measured, in the image on screen.
ImageRequest labelsOf(const Item& item);

/// The image that an item's objects can be laid over. Null if its steps have not found them in one.
SharedNode imageUnder(const Item& item);

/// The item as its slices draw it: with the image under its objects in their place, and with overlays for the
/// objects, their colours and those that are selected.
Item drawnItem(const Item& item);

/// Whether the slices show an item's objects over that image.
bool isTinted(const Item& item);

/// Changes the tone of what the slices show, which under objects is their image.
void editDrawnTone(Item& item, const std::function<void(ToneMapping&)>& change);

/// The tone of the column that the objects on screen are coloured by, if they are.
std::optional<ToneMapping> columnToneOf(const Item& item);

}  // namespace texelscope
