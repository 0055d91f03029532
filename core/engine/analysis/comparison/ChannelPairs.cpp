#include "core/engine/analysis/comparison/ChannelPairs.h"

#include "core/data/ChannelGroups.h"

#include <algorithm>
#include <set>

namespace texelscope {
namespace {

/// Whether a dataset's channels have real names. Numbers, "value" and the usual letters of a vector's
/// components only give a channel's position.
bool namesChannels(const Dataset& dataset) {
    const std::vector<std::string>& names = dataset.channelNames;
    const auto onlyCounts = [&](const std::string& name) {
        const auto index = static_cast<std::size_t>(&name - names.data());
        return name == "value" || name.find_first_not_of("0123456789") == std::string::npos ||
               (index < 3 && name.size() == 1 && (name[0] == "xyz"[index] || name[0] == "uvw"[index]));
    };
    return !std::ranges::all_of(names, onlyCounts) &&
           std::set(names.begin(), names.end()).size() == names.size();
}

/// The name of each channel's group.
std::vector<std::string> groupNamesOf(const Dataset& dataset) {
    const std::vector<ChannelGroup> colours = channelGroups(dataset);
    std::vector<std::string> names = dataset.channelNames;
    const bool isRender = dataset.encoding.linearLight && namesChannels(dataset);
    if (colours.empty() && !isRender) return std::vector<std::string>(names.size());
    for (const ChannelGroup& group : colours) {
        for (const int channel : group.colour) names[channel] = group.name;
        if (group.alpha) names[*group.alpha] = group.name;
    }
    return names;
}

/// A group's place in the order of groups. The colour of a render itself is first, then its layers' colours,
/// and then all else.
int rankOf(const PairedGroup& group) {
    const bool isColour = group.name.find("RGB") != std::string::npos || group.name.starts_with('Y');
    if (!isColour) return 2;
    return group.name.find('.') == std::string::npos ? 0 : 1;
}

}  // namespace

std::optional<ChannelPairing> pairChannels(const Dataset& one, const Dataset& reference) {
    const bool byName = namesChannels(one) && namesChannels(reference);
    if (!byName && one.layout.image.channels != reference.layout.image.channels) return std::nullopt;

    ChannelPairing pairing;
    const std::vector<std::string> groups = groupNamesOf(namesChannels(reference) ? reference : one);
    for (int channel = 0; channel < reference.layout.image.channels; ++channel) {
        const std::string& name = reference.channelNames.at(channel);
        const auto own =
            byName ? std::ranges::find(one.channelNames, name) - one.channelNames.begin() : channel;
        if (own == one.layout.image.channels) {
            pairing.unpaired.push_back(name);
            continue;
        }
        auto group = std::ranges::find(pairing.groups, groups.at(channel), &PairedGroup::name);
        if (group == pairing.groups.end()) group = pairing.groups.insert(group, {groups[channel]});
        group->channels.push_back({static_cast<int>(own), channel});
    }
    for (const std::string& name : one.channelNames)
        if (byName && std::ranges::count(reference.channelNames, name) == 0) pairing.unpaired.push_back(name);
    std::ranges::stable_sort(pairing.groups, {}, rankOf);
    return pairing;
}

}  // namespace texelscope
