#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// Channels that can be shown together in colour.
struct ChannelGroup {
    /// The group's name, such as "RGBA" or "diffuse.RGB".
    std::string name;
    /// The indices of the colour channels: one for grey, two for red and green, or three for RGB.
    std::vector<int> colour;
    std::optional<int> alpha;

    bool operator==(const ChannelGroup&) const = default;
};

/// Groups a dataset's channels by their names, whose last part after a dot is R, G, B, A or the like.
std::vector<ChannelGroup> channelGroups(const Dataset& dataset);

/// The channels that a texture takes of a dataset: its first group, or else its first four in their order.
ChannelGroup mainChannelsOf(const Dataset& dataset);

}  // namespace texelscope
