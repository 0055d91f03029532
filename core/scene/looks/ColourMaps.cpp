#include "core/scene/looks/ColourMaps.h"

#include "core/base/Errors.h"
#include "core/base/Text.h"

#include <fmt/format.h>

#include <map>

namespace texelscope {
namespace {

struct NamedColourMap {
    std::string_view name;
    ColourMap colours;
};

constexpr auto allColourMaps = std::to_array<NamedColourMap>({
#include <ColourMaps.inc>
});

const NamedColourMap& findColourMap(std::string_view name) {
    static const auto byLowerCase = [] {
        std::map<std::string, const NamedColourMap*> maps;
        for (const NamedColourMap& map : allColourMaps) maps[lowercased(map.name)] = &map;
        maps["grey"] = maps["gray"];
        maps["grey_r"] = maps["gray_r"];
        return maps;
    }();
    const auto found = byLowerCase.find(lowercased(name));
    if (found == byLowerCase.end())
        throw Error(fmt::format("\"{}\" is not one of matplotlib's colour maps. Try {}.", name,
                                fmt::join(offeredColourMaps, ", ")));
    return *found->second;
}

}  // namespace

std::string knownColourMap(std::string_view name) {
    return std::string(findColourMap(name).name);
}

const ColourMap& colourMapOf(std::string_view name) {
    return findColourMap(name).colours;
}

ColourMap colourMapOf(std::string_view name, const std::function<double(double)>& curve) {
    const ColourMap& colours = colourMapOf(name);
    ColourMap resampled{};
    for (double place = 0.5; Argb & colour : resampled)
        colour = colours.at(static_cast<std::size_t>(std::min(256 * curve(place++ / 256), 255.0)));
    return resampled;
}

}  // namespace texelscope
