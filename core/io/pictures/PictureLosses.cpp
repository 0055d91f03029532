#include "core/io/pictures/PictureLosses.h"

#include "core/base/Text.h"
#include "core/data/ChannelGroups.h"
#include "core/io/LossWarnings.h"
#include "core/io/pictures/Tags.h"

#include <algorithm>
#include <set>

namespace texelscope {

Warnings pictureLossWarnings(const Dataset& dataset, std::string_view format, const PictureKeeps& keeps) {
    const bool hasAlpha =
        dataset.isColour && std::ranges::any_of(channelGroups(dataset), [](const ChannelGroup& group) {
            return group.alpha.has_value();
        });
    std::vector<std::string> lost;
    if (!dataset.geometry.spacingAssumed && !(keeps.aspect && isOnlyTexelAspect(dataset.geometry)))
        lost.emplace_back("the spacing");
    if (!keeps.channelNames)
        lost.push_back("the channels' names (" + listOfNames(dataset.channelNames) + ")");
    if (!keeps.alphaKind && hasAlpha && !dataset.encoding.premultiplied)
        lost.emplace_back("the mark that alpha is straight");
    const std::set<std::string> kept(keeps.fields.begin(), keeps.fields.end());
    std::vector<std::string> keys;
    for (const MetadataEntry& entry : dataset.metadata)
        if (entry.portable && !kept.contains(entry.key)) keys.push_back(entry.key);
    if (!keys.empty()) lost.push_back("the metadata " + listOfNames(keys));
    return lossWarnings(dataset, format,
                        {.direction = keeps.direction,
                         .origin = keeps.origin,
                         .channelNames = true,
                         .srgb = keeps.srgb,
                         .primaries = keeps.primaries,
                         .premultiplied = keeps.alphaKind || !hasAlpha,
                         .fields = keeps.fields},
                        lost);
}

bool hasChannelLetters(const Dataset& dataset, std::string_view letters) {
    const std::vector<std::string>& names = dataset.channelNames;
    return names.front() == "value" || names.front() == "0" ||
           std::ranges::equal(names, letters, [](const std::string& name, char letter) {
               return name == std::string(1, letter);
           });
}

}  // namespace texelscope
