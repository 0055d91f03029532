#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// The channels that a list such as "2,1,0", "2x1x0", "DAPI" or "diffuse.RGB,Z" picks, in its order. Each
/// entry is a channel's name, a group's, a layer's or an index from 0. Throws BadData that lists the names.
std::vector<int> channelsNamed(const Dataset& dataset, std::string_view list);

/// A dataset of only those channels, in that order.
Dataset withChannels(const Dataset& dataset, const std::vector<int>& channels);

}  // namespace texelscope
