#pragma once

#include "core/scene/items/ViewAnchor.h"

namespace texelscope {

/// Brings a view from a workspace of version 1, whose measurements are fractions of the image's texels, into
/// world coordinates, and returns its view anchor. The item has the view's filters, and its file had `size`
/// then.
ViewAnchor migrateToWorld(ViewState& view, Measurements& measurements, Item item, const Index3& size);

}  // namespace texelscope
