#include "core/data/Stopwatch.h"
#include "core/engine/Engine.h"
#include "core/io/Open.h"

#include <QGuiApplication>
#include <QOffscreenSurface>
#include <fmt/format.h>

// Times the engine's operations on a file, and prints the milliseconds of each run as a JSON list.
// Usage: texelscope_bench BACKEND FILE RUNS (filter STEP | slice x|y|z)

namespace texelscope {
namespace {

/// Array to array, as the filter command and the window report it.
std::vector<double> timeFilter(Engine& engine, const ImageRequest& image, int runs) {
    std::vector<double> times(runs);
    for (double& time : times)
        time = engine.call([&](Pipeline& pipeline, const Task& task) {
            pipeline.residency().forget([&](const ImageRequest& held) { return held == image; });
            return pipeline.residency().whole(image, task).image->milliseconds;
        });
    return times;
}

/// From this thread's request until it hears that the texture is complete and unmapped. Each run takes
/// another slice.
std::vector<double> timeSlices(Engine& engine, const ImageRequest& image, int axis, int runs) {
    QOffscreenSurface surface;
    surface.create();
    engine.call([&](Pipeline& pipeline, const Task& task) {
        pipeline.openDisplay(surface, DisplayPath::Interop);
        pipeline.residency().whole(image, task);
    });
    const Int3 size = image.shape().size.as<int>();
    const int across = axis == 0 ? 1 : 0;
    const int down = axis == 2 ? 1 : 2;
    Slice slice{.width = 1920, .height = 1080, .sampler = {Interpolation::Linear}};
    slice.corner.offset[axis] = 0.5F;
    slice.right[across] = static_cast<float>(size[across]) / static_cast<float>(slice.width);
    slice.down[down] = static_cast<float>(size[down]) / static_cast<float>(slice.height);

    std::vector<double> times;
    Presentation shown;
    for (int run = 0; run < runs; ++run) {
        slice.corner.base[axis] = run * 37 % size[axis];
        const Stopwatch stopwatch;
        shown = engine.call(
            [&](Pipeline& pipeline, const Task& task) {
                return pipeline.presenter().present(pipeline.backend(), pipeline.residency(), image,
                                                    std::array{slice}, task);
            },
            {}, Priority::View);
        times.push_back(stopwatch.milliseconds());
    }
    engine.call([](Pipeline& pipeline, const Task&) { pipeline.closeDisplay(); });
    if (!shown.whyCopy.empty()) throw Error("There is no interop to time. " + shown.whyCopy);
    return times;
}

std::vector<double> runBench(const std::vector<std::string>& words) {
    Engine engine(
        {.backend = {static_cast<BackendKind>(parseChoice(words.at(1), backendNames, "the back end"))}});
    ImageRequest image{.dataset = std::make_shared<const Dataset>(openPath(words.at(2)).datasets.front())};
    const int runs = std::stoi(words.at(3));
    if (words.at(4) == "slice") return timeSlices(engine, image, words.at(5).at(0) - 'x', runs);
    image.steps = {Step::parse(words.at(5))};
    return timeFilter(engine, image, runs);
}

}  // namespace
}  // namespace texelscope

int main(int count, char** arguments) {
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
    const QGuiApplication application(count, arguments);
    try {
        fmt::print("[{}]\n", fmt::join(texelscope::runBench({arguments, arguments + count}), ", "));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
