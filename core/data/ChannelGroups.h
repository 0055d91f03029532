#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// Channels that can be shown together in colour.
struct ChannelGroup {
    /// Such as "RGBA" or "diffuse.RGB".
    std::string name;
    /// One for grey, two for red and green, or three.
    std::vector<int> colour;
    std::optional<int> alpha;

    bool operator==(const ChannelGroup&) const = default;
};

/// Found by the channels' names, whose last part after a dot is R, G, B and A, or the like.
std::vector<ChannelGroup> channelGroups(const Dataset& dataset);

}  // namespace texelscope
