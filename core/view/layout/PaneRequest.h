#pragma once

#include "core/scene/slices/SliceRequest.h"
#include "core/view/layout/PaneLayout.h"

namespace texelscope {

/// The slices of a pane's tiles or its panorama, and the values that its annotations need. The panorama
/// camera is not part of a request, so turning it runs no kernel.
struct PaneRequest : SliceRequest {
    /// Texels with `labelRoom` pixels or more get their values written on them.
    PaneRequest(const Scene& scene, const PaneLayout& layout, const QSizeF& labelRoom, double pixelRatio);

    bool operator==(const PaneRequest&) const = default;

    std::vector<Tile> tiles;
    /// A field's vectors in the first tile, one for each square of `arrowSpacing` pixels.
    std::optional<Patch> arrows;
    int arrowSpacing = 0;
    /// The image that the first tile plots as a curve, if it does.
    std::optional<ImageRequest> curve;
    /// Each tile's image, if the tile is to be labelled.
    std::vector<std::optional<ImageRequest>> labelled;

private:
    PaneRequest(const Scene& scene, int normalAxis, std::vector<Tile> placed);
};

/// The level of a panorama's cube that shows an item's level of detail.
double panoramaLevel(const Item& item);

}  // namespace texelscope
