#include "tests/bench/Renders.h"
#include "core/base/Stopwatch.h"
#include "core/engine/analysis/Statistics.h"
#include "core/engine/analysis/comparison/ChannelPairs.h"
#include "core/engine/analysis/comparison/FlipMap.h"
#include "core/scene/opening/InitialView.h"
#include "core/scene/opening/Listing.h"
#include "core/view/movies/Movie.h"
#include "core/view/pictures/Picture.h"

namespace texelscope {

std::vector<double> timeFlip(Engine& engine, const SharedNode& test, const SharedNode& reference, int runs) {
    const ChannelPairing pairing = pairChannels(test->description(), reference->description()).value();
    const SharedNode map =
        flipMapOf(test, reference, pairing.groups.front().channels, usualFlipRangeOf(*test, *reference));
    std::vector<double> times(runs);
    engine.call([&](DeviceContext& context, const Task& task) {
        for (double& time : times) {
            context.forget([](const ImageRequest& held) { return !held.node->isSource(); });
            const Stopwatch stopwatch;
            statistics(context, ImageRequest(map), 0, task);
            time = stopwatch.milliseconds();
        }
    });
    return times;
}

std::vector<double> timeMoviePictures(Engine& engine, const std::string& file, std::string_view kind,
                                      int runs) {
    const Movie movie{static_cast<Movie::Kind>(parseChoice(kind, movieKindNames, "the movie"))};
    const Item item =
        engine.call(std::bind_front(initialItem, listingOf(file, {}).items.at(0), InitialView()));
    const std::vector<Shot> shots{
        {item, movie.kind == Movie::Kind::Orbit ? volumePane : 2, {1920, 1080}, true, 1.8}};
    const Photographer draw = std::bind_front(imageOfPanes, std::ref(engine));
    std::vector<double> times(runs);
    for (double& time : times) {
        const Stopwatch stopwatch;
        drawMovie(movie, shots, draw, {}, [](const QImage&) {});
        time = stopwatch.milliseconds() / static_cast<double>(movie.lengthFor(item));
    }
    return times;
}

}  // namespace texelscope
