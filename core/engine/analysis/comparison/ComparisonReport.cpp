#include "core/engine/analysis/comparison/ComparisonReport.h"

#include "core/engine/analysis/Description.h"
#include "core/engine/analysis/comparison/ChannelPairs.h"
#include "core/engine/steps/Filters.h"

#include "core/base/Text.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

Json measuresJson(const ErrorMeasures& found) {
    const auto [subresource, texel, channel] = found.largestAt;
    const Json place{{"at", {texel.x, texel.y, texel.z}}, {"channel", channel},
                     {"frame", subresource.frame},        {"layer", subresource.layer},
                     {"face", subresource.face},          {"level", subresource.level}};
    Json measures{{"max_abs", toJson(found.largest)},
                  {"max_at", place},
                  {"mean_abs", toJson(found.meanAbsolute)},
                  {"rmse", toJson(found.rootMeanSquare)},
                  {"psnr", toJson(found.psnr)},
                  {"ssim", found.ssim ? Json(*found.ssim) : Json()},
                  {"peak", found.peak},
                  {"differing", found.differing},
                  {"texels", found.texels},
                  {"share", found.share()}};
    if (found.flip) measures["flip"] = *found.flip;
    if (found.dice) measures["dice"] = *found.dice;
    return measures;
}

Json framesJson(const Comparison& found, const Dataset& dataset, std::int64_t first) {
    Json rows = Json::array();
    for (std::size_t frame = 0; frame < found.frames.size(); ++frame) {
        Json& row = rows.emplace_back(Json{{"frame", first + frame}});
        if (frame < dataset.frameTimes.size()) row["time"] = dataset.frameTimes[frame];
        row.update(measuresJson(found.frames[frame]));
    }
    return rows;
}

std::vector<std::string> breachesIn(const Comparison& found, const Dataset& dataset,
                                    const ErrorLimits& limits) {
    if (!limits.any()) return {};
    const auto [rmse, flip, share] = limits;
    if (found.groups.empty()) return {fmt::format("{} has no partner", dataset.name)};
    std::vector<std::string> breaches;
    // The means leave out a channel that has no partner, and would let a render that has lost one pass.
    if (!found.unpaired.empty())
        breaches.push_back(fmt::format("Only one side has {}", listOfNames(found.unpaired)));
    for (std::size_t index = 0; index < found.frames.size(); ++index) {
        const ErrorMeasures& frame = found.frames[index];
        const std::string place =
            found.frames.size() > 1 ? " in " + frameNameOf(dataset, static_cast<std::int64_t>(index)) : "";
        for (const auto& [name, value, limit] : {std::tuple("RMSE", frame.rootMeanSquare, rmse),
                                                 {"FLIP", frame.flip.value_or(0), flip},
                                                 {"The share", frame.share(), share}})
            if (limit && value > *limit)
                breaches.push_back(fmt::format("{} is {}{}, and its limit {}", name, toRoundedText(value, 6),
                                               place, *limit));
        // The means leave such values out, and would let a broken render pass.
        if ((rmse || flip) && std::isinf(frame.largest))
            breaches.push_back(fmt::format("Only one side has a NaN or an infinity{}", place));
    }
    return breaches;
}

}  // namespace

void ComparisonTally::add(Comparison found, const Dataset& dataset) {
    for (const std::string& breach : breachesIn(found, dataset, limits))
        breaches.push_back(hasSeveralDatasets && !found.groups.empty() ? dataset.name + ": " + breach
                                                                       : breach);
    for (GroupMeasures& group : found.groups)
        if (group.name.empty())
            group.name = dataset.name;
        else if (hasSeveralDatasets)
            group.name.insert(0, dataset.name + '/');
    if (worst == nullptr || found.largest > total.largest) worst = &dataset;
    total.add(found);
}

bool ComparisonTally::passes(bool byIndex) const {
    if (limits.any()) return breaches.empty();
    return total.differing == 0 && (byIndex || total.geometry != GridRelation::Different);
}

Json ComparisonTally::report(const Dataset& main, std::int64_t firstFrame) const {
    const Comparison& found = total;
    Json groups = Json::array();
    for (const GroupMeasures& group : found.groups)
        groups.emplace_back(Json{{"name", group.name}}).update(measuresJson(group));
    Json report = measuresJson(found);
    report.update({{"geometry", gridRelationNames.at(static_cast<std::size_t>(found.geometry))},
                   {"groups", groups},
                   {"unpaired", found.unpaired},
                   {"frames", framesJson(found, main, firstFrame)}});
    if (found.flip) report["flip_range"] = flipRangeNames.at(static_cast<std::size_t>(found.flipRange));
    if (hasSeveralDatasets) report["max_at"]["dataset"] = worst->name;
    if (limits.any()) report["breaches"] = breaches;
    return report;
}

SharedNode errorMapOf(const Comparison& found, const SharedNode& own, const SharedNode& other) {
    std::vector<ChannelPair> pairs;
    const ChannelPairing pairing = pairChannels(own->description(), other->description()).value();
    for (const PairedGroup& group : pairing.groups)
        pairs.insert(pairs.end(), group.channels.begin(), group.channels.end());
    if (pairs.empty()) throw BadData("there is no error map, since no channel has a partner.");
    std::ranges::sort(pairs, {}, &ChannelPair::own);
    const auto sideOfPairs = [&](const SharedNode& image, int ChannelPair::* side) {
        std::vector<int> channels(pairs.size());
        std::ranges::transform(pairs, channels.begin(), side);
        return channelsOf(image, channels);
    };
    return found.flipMap ? found.flipMap
                         : errorOf(sideOfPairs(own, &ChannelPair::own),
                                   sideOfPairs(other, &ChannelPair::reference), DifferenceKind::Absolute);
}

}  // namespace texelscope
