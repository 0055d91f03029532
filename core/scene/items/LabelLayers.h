#pragma once

#include "core/engine/paint/Brush.h"
#include "core/scene/items/Item.h"

namespace texelscope {

// Label layers that the user paints on.

/// An empty label layer on the grid of a dataset.
Item blankLabelsLike(const Dataset& grid, const std::string& name);

/// Whether an item's own texels are labels, and a workspace can keep what is painted on them.
bool canBePainted(const Item& item);

/// The item of a scene that strokes go to: that of the active layer, or else the scene's own, or else that of
/// the uppermost visible layer that can be painted. Null if there is none.
const Item* paintedItemOf(const Item& scene);

/// The painting of those labels with a label, by a brush that is round in the `Metric::evenSpace` of the
/// scene.
PaintJob paintJobFor(const Item& scene, std::int64_t label);

/// The limit to a range of the scene's lowest image that is a quantity. Nothing if it has no such image.
std::optional<ValueLimit> valueLimitFor(const Item& scene, const ValueRange& range);

/// The texel of an image at a fraction of that image, and at a fraction of a scene's own. Nothing beyond the
/// edges.
std::optional<Index3> texelAtFraction(const ImageRequest& image, const Real3& fraction);
std::optional<Index3> texelUnder(const Item& scene, const Real3& fraction, const ImageRequest& image);

/// Of a scene's labels that suit, those of the active layer, or else the scene's own, or else those of the
/// uppermost visible layer. Null if none suit.
const Item* foremostLabelsOf(const Item& scene, bool (*suits)(const Item&));

}  // namespace texelscope
