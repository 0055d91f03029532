#pragma once

#include "core/engine/render/Canvas.h"
#include "core/view/layout/PaneLayout.h"
#include "core/view/scene/Scene.h"

namespace texelscope {

/// Everything that decides the values in a pane. Colouring and the panorama camera are not part of a request,
/// so changing them runs no kernel.
struct PaneRequest {
    /// Texels with `labelRoom` pixels or more get their values written on them.
    PaneRequest(const Scene& scene, const PaneLayout& layout, const QSizeF& labelRoom, double pixelRatio);
    /// Makes a request for tiles that no layout has placed. Its texels get no labels.
    PaneRequest(const Scene& scene, int normalAxis, std::vector<Tile> placed);
    /// Makes a request for nothing, which only says how an item's channels are shown.
    explicit PaneRequest(const Item& item, int normalAxis = 2);

    bool isPanorama() const { return !canvases.empty() && tiles.empty(); }
    /// Whether the canvases are flat maps of latitude and longitude, and not cubes.
    bool isFlatPanorama() const { return isPanorama() && canvases.front().cubeLevels == 0; }

    /// `toneOf` gives the item's tone mapping for the kind of values that are requested. `opaqueOf` gives the
    /// alpha that covers fully, or 0 if alpha is ignored.
    const ToneMapping& toneOf(const Item& item, bool ofReference) const;
    double opaqueOf(const Item& item, bool ofReference) const;
    bool operator==(const PaneRequest&) const = default;

    int itemId;
    int axis;
    std::vector<int> channels;
    /// How many of the channels are colour. Any other channel is alpha.
    int colours;
    bool showsError;
    bool isBlended;
    std::vector<Tile> tiles;
    /// With tiles, the first canvas has their values, and a second has any other level that is blended in, or
    /// a composite's second four channels. A panorama has a cube or a flat map for each part of the pane.
    std::vector<Canvas> canvases;
    /// The weight of the second level, if one is blended in.
    double blend = 0;
    /// Each layer's item id and values.
    std::vector<std::pair<int, Canvas>> layers;
    /// A field's vectors in the first tile, one for each square of `arrowSpacing` pixels.
    std::optional<Patch> arrows;
    int arrowSpacing = 0;
    /// Each tile's image, if the tile is to be labelled.
    std::vector<std::optional<ImageRequest>> labelled;
};

/// The level of a panorama's cube that shows an item's level of detail.
double panoramaLevel(const Item& item);

}  // namespace texelscope
