#pragma once

#include "core/scene/items/Item.h"

namespace texelscope {

/// One image in the 3D view, and how it is shown.
struct VolumeLayer {
    enum class Content : std::uint8_t {
        /// Values that make a volume.
        Values,
        /// Objects, each in the colour of its label. 0 is no object.
        Labels,
        /// Labels that go through the colour map.
        MappedLabels,
        /// Objects that each hold one value, which goes through the colour map. Only NaN is no object.
        ObjectValues
    };

    /// One of several channels that are shown together.
    struct TintedChannel {
        int index = 0;
        ValueRange range;
        /// As 0xRRGGBB.
        std::uint32_t colour = 0xffffff;
    };

    ImageRequest image;
    /// Says where the image lies, with `grid` if it is unevenly spaced.
    std::shared_ptr<const Dataset> dataset;
    UnevenGrid grid;
    /// The channel that is shown, unless there are tinted ones.
    int channel = 0;
    std::vector<TintedChannel> tinted;
    Content content = Content::Values;
    /// The opacity as slices have it. Objects are solid from 0.4 up, so that they are at the usual opacities.
    double opacity = 1;
    ToneMapping tone;
    TransferFunction transfer;
    /// One colour for the whole layer, as 0xRRGGBB.
    std::optional<std::uint32_t> colour;
    /// Whether projections are clear at the low end of the range.
    bool hidesLow = false;
    /// Whether the layer shines without hiding the others.
    bool addsLight = false;
};

/// Whether the 3D view shows an item's own image as surfaces. It does so for a mask or labels, until they are
/// given another transfer function.
bool showsSurfaces(const Item& drawn);

/// An item's own image as a layer.
VolumeLayer ownLayerOf(const Item& drawn);

/// All that the 3D view of an item shows, from the bottom up.
std::vector<VolumeLayer> volumeLayersOf(const Item& item);

}  // namespace texelscope
