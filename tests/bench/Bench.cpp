#include "core/base/Stopwatch.h"
#include "core/data/TypedText.h"
#include "core/engine/Engine.h"
#include "core/engine/Provider.h"
#include "core/engine/analysis/ObjectTable.h"
#include "core/engine/analysis/Statistics.h"
#include "core/engine/graph/Graph.h"
#include "core/engine/meshes/Extraction.h"
#include "core/io/Open.h"
#include "core/scene/opening/InitialView.h"
#include "core/view/looks/PathLook.h"
#include "tests/bench/InWindow.h"
#include "ui/Application.h"

#include "core/base/HostBudget.h"
#include "core/display/Presenter.h"
#include "core/engine/render/PathRequest.h"
#include <QApplication>
#include <QOffscreenSurface>
#include <fmt/format.h>

#include "core/base/Timeline.h"
#include "core/engine/graph/Filtered.h"
#include "core/engine/textures/Compression.h"
#include "core/io/Save.h"
#include "core/io/formats/raw/Raw.h"
#include "tests/bench/Renders.h"
#include <fstream>
#include <numeric>
#include <thread>

// Times the engine's operations on a file, and prints the milliseconds of each run as a JSON list.
// Usage: texelscope_bench BACKEND FILE RUNS OPERATION
// The operations: load, statistics, filter STEP..., slice x|y|z, browse nearest|linear|cubic,
// volume MODE [PRESET], labelled LABELS, rays, particles COUNT, orbit MODE [LABELS],
// play GPU_BUDGET painted|unpainted, swap,
// stalls HOST_BUDGET STEP, follow PROGRAM ARGUMENT..., items, chain STEP...,
// measure VALUES, flood SEEDS MASK, drag LEVEL REACH, strokes DIAMETER flat|round, mesh LEVEL|labels,
// encode STEP, flip REFERENCE, movie orbit|slices|frames,
// peak STEP... (which prints bytes), sweep (whose FILE has lines of a raw file, its shape, a step and perhaps
// an output, between tabs)

namespace texelscope {
namespace {

/// The compute time of all the steps together, one after the other.
std::vector<double> timeChain(Engine& engine, const Graph& graph, int runs) {
    std::vector<double> times(runs);
    for (double& time : times)
        time = engine.call([&](DeviceContext& context, const Task& task) {
            context.residency().forget([](const ImageRequest& held) { return !held.node->isSource(); });
            // A driver clears freed memory in the background, which would take bandwidth from the step.
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
            context.provider().whole(ImageRequest(graph.result()), task, "the benchmark");
            const std::vector<double> ofSteps = graph.millisecondsOfSteps([&](const SharedNode& node) {
                return context.provider().millisecondsOf(ImageRequest(node));
            });
            return std::reduce(ofSteps.begin(), ofSteps.end());
        });
    return times;
}

/// The compute time of a compression's encoding alone.
std::vector<double> timeEncoding(Engine& engine, const Graph& graph, int runs) {
    std::vector<double> times(runs);
    for (double& time : times) {
        timeChain(engine, graph, 1);
        time = engine.call([&](DeviceContext& context, const Task&) {
            return context.provider().millisecondsOf(ImageRequest(blocksOf(*graph.result())));
        });
    }
    return times;
}

/// The most bytes that the ledger has held for the back end, once the steps have run.
double peakOfChain(Engine& engine, const Graph& graph) {
    timeChain(engine, graph, 1);
    const bool onGpu = engine.call(
        [](DeviceContext& context, const Task&) { return context.backend().identity().device.has_value(); });
    return static_cast<double>(engine.ledger()->usage(onGpu ? MemoryPool::Device : MemoryPool::Host).peak);
}

Graph chainOf(const ImageRequest& input, std::span<const std::string> steps) {
    Graph graph(input.node);
    for (const std::string& step : steps) graph.append(Step::parse(step));
    return graph;
}

/// Times each step by itself from array to array, as the filter command and the window report it.
std::vector<double> timeFilters(Engine& engine, const ImageRequest& input, std::span<const std::string> steps,
                                int runs) {
    std::vector<double> times;
    for (const std::string& step : steps)
        std::ranges::copy(timeChain(engine, chainOf(input, {&step, 1}), runs), std::back_inserter(times));
    return times;
}

/// Times the step of each line of a list on that line's input, or if the line names an output, saves the
/// result.
std::vector<double> runSweep(Engine& engine, const std::string& list, int runs) {
    std::vector<double> times;
    QStringList opened;
    std::optional<ImageRequest> input;
    std::ifstream lines(list);
    for (std::string line; std::getline(lines, line);) {
        const QStringList words = QString::fromStdString(line).split('\t');
        if (std::exchange(opened, words.first(2)) != words.first(2)) {
            engine.call([](DeviceContext& context, const Task&) { context.freeMemory(); });
            const OpenOptions options{.raw = RawLayout{parseRawShape(words.at(1).toStdString())}};
            input = ImageRequest(std::make_shared<const Dataset>(
                openPath(words.at(0).toStdString(), options).datasets.front()));
        }
        const Graph graph = chainOf(*input, std::array{words.at(2).toStdString()});
        if (words.size() > 3)
            save(filtered(engine, graph).dataset, words.at(3).toStdString(), {}, {});
        else
            std::ranges::copy(timeChain(engine, graph, runs), std::back_inserter(times));
    }
    return times;
}

/// Measures the wall time until the statistics and a histogram over their range are on the host.
std::vector<double> timeStatistics(Engine& engine, const ImageRequest& image, int runs) {
    std::vector<double> times(runs);
    engine.call([&](DeviceContext& context, const Task& task) {
        for (double& time : times) {
            const Stopwatch stopwatch;
            const ChannelStatistics found = statistics(context, image, 0, task);
            histogram(context, image, std::array{0}, {toDouble(found.minimum), toDouble(found.maximum)}, 256,
                      task);
            time = stopwatch.milliseconds();
        }
    });
    return times;
}

SharedNode nodeOfFile(const std::string& path) {
    return sourceNode(std::make_shared<const Dataset>(openPath(path).datasets.front()));
}

/// Measures the wall time until the table is on the host.
std::vector<double> timeMeasuring(Engine& engine, const MeasuredImages& images, int runs) {
    std::vector<double> times(runs);
    engine.call([&](DeviceContext& context, const Task& task) {
        for (double& time : times) {
            const Stopwatch stopwatch;
            ObjectTable::of(context, images, task);
            time = stopwatch.milliseconds();
        }
    });
    return times;
}

/// Gives three numbers for each run: the time until the mesh is in the back end's memory, the wall time until
/// it is on the host, and its triangles.
std::vector<double> timeMeshing(Engine& engine, const ImageRequest& volume, const std::string& level,
                                int runs) {
    const SurfaceRule rule =
        level == "labels" ? SurfaceRule{Enclosed::Labels} : SurfaceRule{Enclosed::Higher, std::stod(level)};
    std::vector<double> numbers;
    for (int run = 0; run < runs; ++run)
        engine.call([&](DeviceContext& context, const Task& task) {
            const Stopwatch stopwatch;
            const auto [mesh, milliseconds] = extractMesh(context, volume, rule, task);
            numbers.insert(numbers.end(), {milliseconds, stopwatch.milliseconds(),
                                           static_cast<double>(mesh.triangleCount())});
        });
    return numbers;
}

/// Times loading, from the file's name until all of it is in the back end's memory.
std::vector<double> timeLoads(Engine& engine, const std::string& path, int runs) {
    std::vector<double> times(runs);
    for (double& time : times) {
        const Stopwatch stopwatch;
        const ImageRequest image{std::make_shared<const Dataset>(openPath(path).datasets.front())};
        engine.call([&](DeviceContext& context, const Task& task) {
            context.backend().reductions().gather(context.residency().whole(image, task).storage(), 0,
                                                  std::array{Int3{}});
        });
        time = stopwatch.milliseconds();
        engine.call([](DeviceContext& context, const Task&) {
            context.residency().forget([](const ImageRequest&) { return true; });
        });
    }
    return times;
}

constexpr int frameWidth = 1920;
constexpr int frameHeight = 1080;

/// Slices across an axis, a different one for each run.
std::vector<Slice> slicesAcross(const Int3& size, int axis, int runs) {
    const int across = axis == 0 ? 1 : 0;
    const int down = axis == 2 ? 1 : 2;
    Slice slice{.width = frameWidth, .height = frameHeight, .sampler = {Interpolation::Linear}};
    slice.corner.offset[axis] = 0.5F;
    slice.right[across] = static_cast<float>(size[across]) / frameWidth;
    slice.down[down] = static_cast<float>(size[down]) / frameHeight;
    std::vector<Slice> slices(runs, slice);
    for (int run = 0; run < runs; ++run) slices[run].corner.base[axis] = run * 37 % size[axis];
    return slices;
}

/// Colour slices that zoom from the picture's whole width down to 16 pixels a texel, and pan all the while.
std::vector<Slice> zoomingIn(const Int3& size, Interpolation interpolation, int runs) {
    const double widest = static_cast<double>(size.x) / frameWidth;
    std::vector<Slice> slices;
    for (int run = 0; run < runs; ++run) {
        const auto step =
            static_cast<float>(widest * std::pow(16 * widest, -static_cast<double>(run) / runs));
        const double pan = (run * 37 % 100) / 100.0;
        slices.push_back({.corner = {Real3{pan * (size.x - (frameWidth * double{step})),
                                           pan * (size.y - (frameHeight * double{step})), 0}
                                         .as<int>()},
                          .right = {step, 0, 0},
                          .down = {0, step, 0},
                          .width = frameWidth,
                          .height = frameHeight,
                          .sampler = {interpolation},
                          .channels = {0, 1, 2, 3},
                          .lanes = 4});
    }
    return slices;
}

/// Times frames, from this thread's request until it hears that the texture is complete and unmapped.
template <class Frame>
std::vector<double> timeFrames(Engine& engine, const ImageRequest& image, const std::vector<Frame>& frames) {
    QOffscreenSurface surface;
    surface.create();
    engine.call([&](DeviceContext& context, const Task& task) {
        Presenter::open(context, surface, DisplayPath::Interop);
        context.residency().whole(image, task);
    });
    std::vector<double> times;
    Presentation shown;
    for (const Frame& frame : frames) {
        const Stopwatch stopwatch;
        shown = engine.call(
            [&](DeviceContext& context, const Task& task) {
                if constexpr (std::is_same_v<Frame, PathRequest>)
                    return Presenter::of(context).present(context.backend(),
                                                          ReadyPaths(frame, context, task).tracing);
                else
                    return Presenter::of(context).present(context.backend(), context.residency(), frame,
                                                          task);
            },
            {}, Priority::View);
        times.push_back(stopwatch.milliseconds());
    }
    engine.call([](DeviceContext& context, const Task&) { context.display().reset(); });
    if (!shown.whyCopy.empty()) throw Error("There is no interop to time. " + shown.whyCopy);
    return times;
}

std::vector<double> timeSlices(Engine& engine, const ImageRequest& image, const std::vector<Slice>& slices) {
    std::vector<std::array<Canvas, 1>> frames(slices.size());
    std::ranges::transform(slices, frames.begin(), [&](const Slice& slice) {
        return std::array{Canvas{slice.width, slice.height, 0, {{image, slice}}}};
    });
    return timeFrames(engine, image, frames);
}

/// Times the window's initial view of the volume, while the camera goes once around it. The zoom makes the
/// longest side of the volume as long as the frame is high.
std::vector<double> timeVolume(Engine& engine, const std::string& path, RenderMode mode,
                               const std::string& preset, int runs, const std::string& labels = {}) {
    const Contents contents = openPath(path);
    Item item = engine.call(
        std::bind_front(withInitialLook, itemOf(path, {}, contents, contents.datasets.front()), true));
    item.view.rendering.mode = mode;
    if (!preset.empty()) item.view.transfer = transferNamed(preset);
    const auto [x, y, z] = item.size().as<double>() * item.dataset->geometry.spacing;
    item.view.framing.orbit.zoom = std::hypot(x, y, z) / std::max({x, y, z});
    std::vector<VolumeLayer> layers = volumeLayersOf(item);
    if (!labels.empty()) {
        const SharedNode node = nodeOfFile(labels);
        layers.push_back({.image = ImageRequest(node),
                          .dataset = node->source(),
                          .content = VolumeLayer::Content::Labels});
    }
    std::vector<VolumePicture> frames;
    for (int run = 0; run < runs; ++run) {
        item.view.framing.orbit.yaw = 360.0 * run / runs;
        frames.push_back(VolumeLayout(item, {frameWidth, frameHeight}).picture(layers));
    }
    return timeFrames(engine, item.image(), frames);
}

/// The times of the ray kernels alone, by the back end's own clock, in a maximum projection's orbit.
std::vector<double> timeRayKernels(Engine& engine, const std::string& path, int runs) {
    timeVolume(engine, path, RenderMode::Maximum, "", runs);
    std::uint64_t seen = 0;
    std::vector<double> times;
    for (const Activity& activity : Timeline::instance().since(seen))
        if (activity.name == "drawing the volume") times.push_back(activity.milliseconds);
    return times;
}

/// Times particles halfway between two frames, from all over the field.
std::vector<double> timeParticles(Engine& engine, const std::string& path, int count, int runs) {
    const Contents contents = openPath(path);
    Item item = engine.call(
        std::bind_front(withInitialLook, itemOf(path, {}, contents, contents.datasets.front()), true));
    item.view.field.showsParticles = true;
    item.view.field.particles = count;
    PathRequest step =
        particlesOf(item, std::make_shared<const FieldGrid>(*item.field, item.size()), true).value();
    std::tie(step.nextFrame, step.paths.blendBefore, step.paths.blendAfter) = std::tuple(1, 0.4F, 0.6F);
    std::vector<PathRequest> steps(runs, step);
    for (int run = 0; run < runs; ++run) steps[run].paths.tick = run;
    return timeFrames(engine, item.fieldImage(), steps);
}

/// The benchmarks of work on an image that draw nothing.
std::vector<double> runOnImage(Engine& engine, const ImageRequest& image,
                               const std::vector<std::string>& words, int runs) {
    if (words.at(4) == "measure")
        return timeMeasuring(engine, MeasuredImages::of(image.node, nodeOfFile(words.at(5)), {}), runs);
    if (words.at(4) == "flood")
        return timeChain(engine,
                         {image.node,
                          {Step::parse("watershed:seeds=s,mask=m")},
                          {{"s", nodeOfFile(words.at(5))}, {"m", nodeOfFile(words.at(6))}}},
                         runs);
    if (words.at(4) == "mesh") return timeMeshing(engine, image, words.at(5), runs);
    if (words.at(4) == "statistics") return timeStatistics(engine, image, runs);
    const std::span steps = std::span(words).subspan(5);
    if (words.at(4) == "chain") return timeChain(engine, chainOf(image, steps), runs);
    if (words.at(4) == "encode") return timeEncoding(engine, chainOf(image, steps), runs);
    if (words.at(4) == "peak") return {peakOfChain(engine, chainOf(image, steps))};
    return timeFilters(engine, image, steps, runs);
}

std::vector<double> runBench(const std::vector<std::string>& words) {
    if (words.at(4) == "stalls") setHostBudget(parseByteSize(words.at(5)));
    Engine engine(
        {.backend = {static_cast<BackendKind>(parseChoice(words.at(1), backendNames, "the back end"))},
         .gpuBudget = words.at(4) == "play" ? std::optional(parseByteSize(words.at(5))) : std::nullopt});
    if (words.at(4) == "sweep") return runSweep(engine, words[2], std::stoi(words.at(3)));
    if (words.at(4) == "folder") return timeBrowsing(engine, words[2]);
    if (words.at(4) == "items") return timeManyItems(engine, words[2]);
    const ImageRequest image{nodeOfFile(words.at(2))};
    const int runs = std::stoi(words.at(3));
    if (words.at(4) == "load") return timeLoads(engine, words.at(2), runs);
    if (words.at(4) == "play") return timePlaying(engine, words[2], words.at(6) == "painted", runs);
    if (words.at(4) == "stalls") return timeStalls(engine, words[2], Step::parse(words.at(6)));
    if (words.at(4) == "follow")
        return timeFollowing(engine, words[2], QCoreApplication::arguments().mid(5), runs);
    if (words.at(4) == "rays") return timeRayKernels(engine, words[2], runs);
    if (words.at(4) == "strokes")
        return timeStrokes(engine, words[2], std::stod(words.at(5)), words.at(6) == "round", runs);
    if (words.at(4) == "labelled")
        return timeVolume(engine, words[2], RenderMode::Composite, "", runs, words.at(5));
    if (words.at(4) == "flip") return timeFlip(engine, image.node, nodeOfFile(words.at(5)), runs);
    if (words.at(4) == "movie") return timeMoviePictures(engine, words[2], words.at(5), runs);
    if (words.at(4) == "swap") return timeSwaps(engine, words[2], runs);
    if (words.at(4) == "particles") return timeParticles(engine, words[2], std::stoi(words.at(5)), runs);
    if (words.at(4) == "volume" || words.at(4) == "orbit") {
        const auto mode = static_cast<RenderMode>(parseChoice(words.at(5), renderModeNames, "the mode"));
        const std::string last = words.size() > 6 ? words[6] : "";
        return words[4] == "orbit" ? timeOrbit(engine, words[2], mode, last, runs)
                                   : timeVolume(engine, words[2], mode, last, runs);
    }
    const Int3 size = image.shape().size.as<int>();
    if (words.at(4) == "slice")
        return timeSlices(engine, image, slicesAcross(size, words.at(5).at(0) - 'x', runs));
    if (words.at(4) == "browse")
        return timeSlices(
            engine, image,
            zoomingIn(size,
                      static_cast<Interpolation>(parseChoice(words.at(5), interpolationNames, "the filter")),
                      runs));
    if (words.at(4) == "drag")
        return timeLevelDrag(engine, words[2], std::stod(words.at(5)), std::stod(words.at(6)), runs);
    return runOnImage(engine, image, words, runs);
}

}  // namespace
}  // namespace texelscope

int main(int count, char** arguments) {
    texelscope::prepareGraphics();
    const QApplication application(count, arguments);
    try {
        fmt::print("[{}]\n", fmt::join(texelscope::runBench({arguments, arguments + count}), ", "));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
