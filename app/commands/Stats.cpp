#include "app/Console.h"
#include "app/Invocation.h"
#include "core/data/Stopwatch.h"
#include "core/engine/Statistics.h"

#include <numeric>

namespace texelscope {
namespace {

struct StatsResult {
    std::vector<ChannelStatistics> channels;
    std::string backend;
    double milliseconds = 0;
};

StatsResult measure(Engine& engine, const ImageRequest& image) {
    const ProgressBar progress("Reading");
    image.dataset->source->prepare(progress.task());  // Meanwhile the worker opens the GPU.
    return engine.call(
        [&](Pipeline& pipeline, const Task& task) {
            const Resident resident =
                pipeline.room().fits(image) ? pipeline.residency().whole(image, task) : Resident();
            const Stopwatch stopwatch;
            StatsResult result{.backend = pipeline.backend().identity().name};
            std::vector<int> channels(image.shape().channels);
            std::iota(channels.begin(), channels.end(), 0);
            result.channels = Tally(pipeline, {image, channels}).advance(pipeline, task).statistics();
            result.milliseconds = stopwatch.milliseconds();
            return result;
        },
        progress.task());
}

void printStats(const StatsResult& result, const std::vector<std::string>& names, bool json) {
    Json channels = Json::array();
    Table table{{"channel", "min", "max", "mean", "std", "NaN", "Inf"}};
    for (const ChannelStatistics& found : result.channels) {
        const std::string& name = names.at(channels.size());
        channels.push_back({{"name", name},
                            {"min", toJson(found.minimum)},
                            {"max", toJson(found.maximum)},
                            {"mean", toJson(found.mean)},
                            {"std", toJson(found.deviation)},
                            {"nan", found.nan},
                            {"inf", found.infinite}});
        table.push_back({name, toText(found.minimum), toText(found.maximum), toRoundedText(found.mean, 9),
                         toRoundedText(found.deviation, 9), toText(found.nan), toText(found.infinite)});
    }
    if (json)
        printJson(
            {{"channels", channels}, {"backend", result.backend}, {"milliseconds", result.milliseconds}});
    else
        printTable(table);
}

}  // namespace

Command statsCommand() {
    const auto call = std::make_shared<Invocation>();
    return {"stats", "Minimum, maximum, mean, deviation, and NaN and Inf counts of each channel",
            "Example:\n  texelscope stats field.npy --frame 3 --region 0:64,0:64,:",
            call->withSharedOptions({call->fileArgument()}), [call] {
                const ImageRequest image = call->openImage();
                call->withEngine([&](Engine& engine) {
                    printStats(measure(engine, image), image.dataset->channelNames, call->json);
                });
            }};
}

}  // namespace texelscope
