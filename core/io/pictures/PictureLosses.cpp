#include "core/io/pictures/PictureLosses.h"

#include "core/data/ChannelGroups.h"
#include "core/data/Text.h"
#include "core/io/LeftOut.h"
#include "core/io/pictures/Tags.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace texelscope {
namespace {

std::vector<std::string> fieldsLeftOut(const Dataset& dataset, std::vector<std::string> kept) {
    const Encoding& encoding = dataset.encoding;
    // The encoding says the same as these fields, and its losses are named by themselves.
    kept.emplace_back("chromaticities");
    if (encoding.srgb || encoding.linearLight) kept.insert(kept.end(), {"sRGB", "gamma"});
    std::ranges::sort(kept);
    std::vector<std::string> lost;
    for (const HeaderField& field : encoding.fields)
        if (!std::ranges::binary_search(kept, field.name)) lost.push_back(field.name);
    for (const MetadataEntry& entry : dataset.metadata)
        if (entry.portable && !std::ranges::binary_search(kept, entry.key)) lost.push_back(entry.key);
    return lost;
}

}  // namespace

Warnings leftOutOfPicture(const Dataset& dataset, std::string_view format, const PictureKeeps& keeps) {
    const Encoding& encoding = dataset.encoding;
    const Geometry& geometry = dataset.geometry;
    const bool hasAlpha =
        dataset.isColour && std::ranges::any_of(channelGroups(dataset), [](const ChannelGroup& group) {
            return group.alpha.has_value();
        });
    const std::vector<std::string> fields = fieldsLeftOut(dataset, keeps.fields);
    std::vector<std::string> lost;
    for (const auto& [kept, has, what] : std::initializer_list<std::tuple<bool, bool, std::string>>{
             {keeps.aspect && isOnlyTexelAspect(geometry), !geometry.spacingAssumed, "the spacing"},
             {keeps.channelNames, true, "the channels' names (" + listOfNames(dataset.channelNames) + ")"},
             {keeps.srgb, encoding.srgb, "the sRGB flag"},
             {keeps.primaries, encoding.primaries.has_value(), "the chromaticities"},
             {keeps.alphaKind, hasAlpha,
              encoding.premultiplied ? "the mark that alpha is premultiplied"
                                     : "the mark that alpha is straight"},
             {false, !fields.empty(), "the header's " + listOfNames(fields)}})
        if (has && !kept) lost.push_back(what);
    Warnings warnings = leftOut(dataset, format,
                                {.direction = keeps.direction, .origin = keeps.origin, .channelNames = true});
    if (!lost.empty())
        warnings.push_back(
            fmt::format("Left out, because {} cannot hold it: {}.", format, fmt::join(lost, ", ")));
    return warnings;
}

bool hasChannelLetters(const Dataset& dataset, std::string_view letters) {
    const std::vector<std::string>& names = dataset.channelNames;
    return names.front() == "value" || names.front() == "0" ||
           std::ranges::equal(names, letters, [](const std::string& name, char letter) {
               return name == std::string(1, letter);
           });
}

}  // namespace texelscope
