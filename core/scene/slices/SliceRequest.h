#pragma once

#include "core/scene/items/Scene.h"
#include "core/scene/slices/SliceGrid.h"

namespace texelscope {

/// Everything that decides the values of some slices. Colouring is not part of a request, so changing it runs
/// no kernel.
struct SliceRequest {
    SliceRequest(const Scene& scene, int normalAxis, std::vector<SliceGrid> placed);
    /// Makes a request for nothing, which only says how an item's channels are shown.
    explicit SliceRequest(const Item& item, int normalAxis = 2);

    bool isPanorama() const { return !canvases.empty() && grids.empty(); }
    /// Whether the canvases are flat maps of latitude and longitude, and not cubes.
    bool isFlatPanorama() const { return isPanorama() && canvases.front().cubeLevels == 0; }

    /// `toneOf` gives the item's tone mapping for the kind of values that are requested. `opaqueOf` gives the
    /// alpha that covers fully, or 0 if alpha is ignored.
    const ToneMapping& toneOf(const Item& item, bool ofReference) const;
    double opaqueOf(const Item& item, bool ofReference) const;
    bool operator==(const SliceRequest&) const = default;

    int itemId;
    int axis;
    std::vector<int> channels;
    /// How many of the channels are colour. Any other channel is alpha.
    int colours;
    bool showsError;
    bool isBlended;
    std::vector<SliceGrid> grids;
    /// With grids, the first canvas has their values, and a second has any other level that is blended in, or
    /// a composite's second four channels. A panorama has a cube or a flat map for each part of the pane.
    std::vector<Canvas> canvases;
    /// The weight of the second level, if one is blended in.
    double blend = 0;
    /// Each layer's item id and values.
    std::vector<std::pair<int, Canvas>> layers;
};

/// Gives a slice the item's channels: red, green, blue and alpha. Grey fills the first three. A composite's
/// go four at a time, from `first` on.
Slice withChannels(Slice slice, const Item& item, std::size_t first = 0);

}  // namespace texelscope
