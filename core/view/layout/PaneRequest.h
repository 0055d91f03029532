#pragma once

#include "core/engine/render/Canvas.h"
#include "core/view/layout/PaneLayout.h"

namespace texelscope {

/// All that decides the values in a pane. Its colours are not part of it, and nor is where a panorama looks:
/// changing those costs no kernel.
struct PaneRequest {
    /// Texels with `labelRoom` pixels or more get their values written on them.
    PaneRequest(const Item& item, const PaneLayout& layout, const QSizeF& labelRoom, double pixelRatio);
    /// For tiles that no layout has placed. It has no labels.
    PaneRequest(const Item& item, int normalAxis, std::vector<Tile> placed);

    bool isPanorama() const { return !canvases.empty() && canvases.front().cubeLevels > 0; }

    /// Its item's tone for values of the kind that it holds, and the alpha that covers fully, or 0 if alpha
    /// is ignored.
    const ToneMapping& toneOf(const Item& item, bool ofReference) const;
    double opaqueOf(const Item& item, bool ofReference) const;
    bool operator==(const PaneRequest&) const = default;

    int itemId;
    int axis;
    std::vector<int> channels;
    /// How many of those are colour. Any other is alpha.
    int colours;
    bool showsError;
    bool isBlended;
    std::vector<Tile> tiles;
    /// For tiles: their values, and then those of any second level that is blended in, or of a composite's
    /// second four channels. For a panorama: a cube for each part of the pane.
    std::vector<Canvas> canvases;
    /// That second level's weight.
    double blend = 0;
    /// For each overlay, its item's id and its values.
    std::vector<std::pair<int, Canvas>> overlays;
    /// A field's vectors in the first tile, one for each square of so many pixels.
    std::optional<Patch> arrows;
    int arrowSpacing = 0;
    /// For each tile, its image if it is to be labelled.
    std::vector<std::optional<ImageRequest>> labelled;
};

/// The level of a panorama's cube that shows an item's level of detail.
double panoramaLevel(const Item& item);

}  // namespace texelscope
