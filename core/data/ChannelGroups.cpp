#include "core/data/ChannelGroups.h"

#include "core/base/Text.h"

#include <algorithm>
#include <map>

namespace texelscope {
namespace {

using Letters = std::map<char, int>;

std::optional<ChannelGroup> groupOf(const std::string& prefix, const Letters& letters) {
    const auto alpha = letters.find('a');
    for (const auto& [wanted, shown] : {std::pair<std::string_view, std::string_view>("rgb", "RGB"),
                                        {"xyz", "XYZ"},
                                        {"rg", "RG"},
                                        {"uv", "UV"},
                                        {"y", "Y"}}) {
        if (!std::ranges::all_of(wanted, [&](char letter) { return letters.contains(letter); })) continue;
        ChannelGroup group{std::string(prefix).append(shown)};
        for (const char letter : wanted) group.colour.push_back(letters.at(letter));
        if (alpha != letters.end()) {
            group.alpha = alpha->second;
            group.name += 'A';
        }
        if (group.alpha || wanted.size() > 1) return group;
    }
    return std::nullopt;
}

}  // namespace

std::vector<ChannelGroup> channelGroups(const Dataset& dataset) {
    std::vector<std::pair<std::string, Letters>> layers;
    for (int channel = 0; const std::string& name : dataset.channelNames) {
        const std::string prefix = name.substr(0, name.rfind('.') + 1);
        const std::string last = lowercased(name.substr(prefix.size()));
        if (layers.empty() || layers.back().first != prefix) layers.emplace_back(prefix, Letters());
        if (last.size() == 1 || last == "red" || last == "green" || last == "blue" || last == "alpha")
            layers.back().second.emplace(last.front(), channel);
        ++channel;
    }
    std::vector<ChannelGroup> groups;
    for (const auto& [prefix, letters] : layers)
        if (auto group = groupOf(prefix, letters)) groups.push_back(std::move(*group));
    return groups;
}

ChannelGroup mainChannelsOf(const Dataset& dataset) {
    if (const std::vector<ChannelGroup> groups = channelGroups(dataset); !groups.empty())
        return groups.front();
    const std::int64_t channels = dataset.layout.image.channels;
    ChannelGroup group{.colour = {0, 1, 2}, .alpha = channels == 4 ? std::optional(3) : std::nullopt};
    group.colour.resize(std::min<std::int64_t>(channels, 3));
    return group;
}

}  // namespace texelscope
