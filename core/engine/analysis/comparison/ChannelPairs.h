#pragma once

#include "core/data/Dataset.h"
#include "core/kernels/reductions/ErrorSums.h"

namespace texelscope {

/// Channels that hold one quantity, such as a colour or a depth, and so share a peak.
struct PairedGroup {
    /// The group's name. Empty if the group is all of a dataset's channels, and they have no name together.
    std::string name;
    std::vector<ChannelPair> channels;
};

struct ChannelPairing {
    /// The groups of paired channels, with the main group first.
    std::vector<PairedGroup> groups;
    /// The names of the channels that only one side has.
    std::vector<std::string> unpaired;
};

/// Pairs channels by name if both datasets name theirs, and otherwise in their order. Nothing if that is
/// impossible because their counts differ.
std::optional<ChannelPairing> pairChannels(const Dataset& one, const Dataset& reference);

}  // namespace texelscope
