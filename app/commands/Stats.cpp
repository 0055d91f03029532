#include "app/Invocation.h"
#include "core/base/Stopwatch.h"
#include "core/engine/analysis/Statistics.h"

#include "core/engine/Provider.h"
#include <numeric>

namespace texelscope {
namespace {

struct StatsResult {
    std::vector<ChannelStatistics> channels;
    std::string backend;
    double milliseconds = 0;
};

void addImage(StatsResult& result, const ImageRequest& image, DeviceContext& context, const Task& task) {
    // Reading is not part of the reported time, unless the image is streamed.
    const std::optional<Resident> resident = context.provider().hold(image, task);
    const Stopwatch stopwatch;
    std::vector<int> channels(image.shape().channels);
    std::iota(channels.begin(), channels.end(), 0);
    const std::vector<ChannelStatistics> found =
        StatisticsPass(context, {image, channels}).advance(context, task).statistics();
    result.milliseconds += stopwatch.milliseconds();
    result.backend = context.backend().identity().name;
    if (result.channels.empty())
        result.channels = found;
    else
        for (const int channel : channels) result.channels[channel].add(found[channel]);
}

StatsResult measure(Engine& engine, const std::shared_ptr<const Dataset>& dataset) {
    const ProgressBar progress("Reading");
    dataset->source->prepare(progress.task());  // Meanwhile the worker opens the GPU.
    const std::vector<Subresource> images = dataset->layout.subresources();
    StatsResult result;
    for (const Subresource& image : images)
        engine.call(
            [&](DeviceContext& context, const Task& task) {
                if (&image != images.data()) context.forget(dataset);
                addImage(result, {dataset, image}, context, task);
            },
            progress.task());
    return result;
}

struct StatsInvocation : Invocation {
    /// Gives each index that has no option its default of 0. Returns what is covered, as JSON and as a
    /// caption.
    std::pair<Json, std::string> settleSelection(const Contents& contents, const Dataset& whole,
                                                 Selection& part) const {
        if (selection.region && pooled.contains("level"))
            throw Error("--region counts the texels of one level, so it cannot go with --level all.");
        Json covered{{"dataset", whole.name}};
        std::string caption = contents.datasets.size() > 1 ? whole.name : "";
        const Layout& layout = whole.layout;
        for (const auto& [noun, index, count] : {std::tuple("frame", &part.frame, layout.frames),
                                                 {"layer", &part.layer, layout.layers},
                                                 {"face", &part.face, layout.faces},
                                                 {"level", &part.level, layout.levels}}) {
            if (!pooled.contains(noun)) *index = index->value_or(0);
            covered[noun] = *index ? Json(**index) : Json("all");
            if (count == 1) continue;
            caption += caption.empty() ? "" : ", ";
            caption += *index ? fmt::format("{} {} of {}", noun, **index, count)
                              : fmt::format("all {} {}s", count, noun);
        }
        return {covered, caption};
    }

    Json stats() {
        const Contents contents = openContents();
        const Dataset& whole = chooseFrom(contents);
        Selection part = selection;
        auto [result, caption] = settleSelection(contents, whole, part);
        const auto covered =
            std::make_shared<const Dataset>(namingFile(file.string(), [&] { return selected(whole, part); }));
        StatsResult found;
        withEngine(Workload::ofPass(*covered, 2), [&](Engine& worker) { found = measure(worker, covered); });

        Json channels = Json::array();
        Table table{{"channel", "min", "max", "mean", "std", "NaN", "Inf"}};
        for (const ChannelStatistics& each : found.channels) {
            const std::string& name = covered->channelNames.at(channels.size());
            channels.push_back({{"name", name},
                                {"min", toJson(each.minimum)},
                                {"max", toJson(each.maximum)},
                                {"mean", toJson(each.mean)},
                                {"std", toJson(each.deviation)},
                                {"nan", each.nan},
                                {"inf", each.infinite}});
            table.push_back({name, toText(each.minimum), toText(each.maximum), toRoundedText(each.mean, 9),
                             toRoundedText(each.deviation, 9), toText(each.nan), toText(each.infinite)});
        }
        if (!json && !caption.empty()) printTable({{caption}});
        if (!json) printTable(table);
        result.update(
            {{"channels", channels}, {"backend", found.backend}, {"milliseconds", found.milliseconds}});
        return result;
    }
};

}  // namespace

Command statsCommand() {
    const auto call = std::make_shared<StatsInvocation>();
    return {"stats", "Minimum, maximum, mean, deviation, and NaN and Inf counts of each channel",
            "Example:\n  texelscope stats field.npy --frame all --region 0:64,0:64,:",
            call->withSharedOptions({call->fileArgument("FILE", true), call->eachOption()}),
            [call] { call->run([&] { return call->stats(); }); }};
}

}  // namespace texelscope
