#include "tests/bench/InWindow.h"

#include "core/base/Stopwatch.h"
#include "core/base/Timeline.h"
#include "ui/Application.h"
#include "ui/MainWindow.h"

#include <QTemporaryDir>

#include "core/engine/steps/Threshold.h"
#include <QCoreApplication>
#include <QProcess>
#include <ranges>
#include <sys/resource.h>

namespace texelscope {
namespace {

struct Stage {
    Stage(Engine& engine, const std::string& path, const InitialView& start)
        : bench(engine, DisplayPath::Interop, false) {
        prepareAppearance();
        bench.loader.open({path}, {}, start);
        window.resize(1366, 768);
        window.show();
        settle();
    }

    void settle() const {
        while (!bench.volumeRenderer.frame() || !bench.jobs.running().empty()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            for (const Message& message : bench.messages.all())
                if (message.severity != Severity::Notice) throw Error(message.text.toStdString());
        }
    }

    void overlayLabels(const std::string& path) {
        const int under = bench.document.current()->id;
        bench.loader.open({path});
        settle();
        bench.loader.show(under);
        bench.layers.add({bench.document.items().back().id, under, true});
        settle();
        QCoreApplication::processEvents();
        settle();
        if (volumeLayersOf(*bench.document.current()).size() != 2) throw Error("The labels are not shown.");
    }

    const PaneFrame* slice() const { return window.views().pane(2).canvas().frame(); }
    ShaderCanvas& volume() const { return window.views().canvas(volumePane); }

    /// Times the intervals between new pictures. `isNew` is asked after each paint of a pane, or if there are
    /// none, after each picture for the 3D view.
    std::vector<double> timePictures(int runs, const std::function<bool()>& isNew, int pane = volumePane) {
        std::vector<double> times;
        Stopwatch stopwatch;
        QEventLoop loop;
        const auto count = [&] {
            if (isNew()) times.push_back(std::exchange(stopwatch, {}).milliseconds());
            if (std::ssize(times) == runs) loop.quit();
        };
        if (window.updatesEnabled())
            QObject::connect(&window.views().canvas(pane), &QOpenGLWidget::frameSwapped, &loop, count);
        else
            QObject::connect(&bench.volumeRenderer, &VolumeRenderer::rendered, &loop, count);
        QObject::connect(&bench.messages, &Messages::changed, &loop, &QEventLoop::quit);
        loop.exec();
        if (!bench.messages.all().empty()) throw Error(bench.messages.all().front().text.toStdString());
        return times;
    }

    Workbench bench;
    MainWindow window{bench};
};

}  // namespace

std::vector<double> timeOrbit(Engine& engine, const std::string& path, RenderMode mode,
                              const std::string& labels, int runs) {
    Stage stage(engine, path, {.pane = volumePane, .mode = mode});
    if (!labels.empty()) stage.overlayLabels(labels);
    bool isNew = false;
    QTimer mouse;
    QObject::connect(&mouse, &QTimer::timeout, &mouse, [&] {
        stage.bench.document.edit([](ViewState& view) { view.framing.orbit.yaw += 1; });
    });
    QObject::connect(&stage.bench.volumeRenderer, &VolumeRenderer::rendered, &mouse, [&] { isNew = true; });
    mouse.start(8);
    return stage.timePictures(runs, [&] { return std::exchange(isNew, false); });
}

std::vector<double> timeBrowsing(Engine& engine, const std::string& folder) {
    prepareAppearance();
    Workbench bench(engine, DisplayPath::Interop, false);
    MainWindow window(bench);
    window.resize(1366, 768);
    window.show();
    QCoreApplication::processEvents();
    const TextureFolder& textures = bench.textures;
    const auto showsFirstScreen = [&] {
        constexpr int tiles = 32;
        return textures.rowCount() >= tiles && std::ranges::all_of(std::views::iota(0, tiles), [&](int row) {
                   return textures.entry(row).audit &&
                          !textures.index(row, 0).data(TextureFolder::ThumbnailRole).value<QImage>().isNull();
               });
    };
    const Stopwatch stopwatch;
    bench.loader.open({folder});
    while (!showsFirstScreen()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    window.repaint();
    const double first = stopwatch.milliseconds();
    while (!bench.jobs.running().empty()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return {first, stopwatch.milliseconds(), static_cast<double>(usage.ru_maxrss) / 1024};
}

std::vector<double> timeLevelDrag(Engine& engine, const std::string& path, double level, double reach,
                                  int runs) {
    Stage stage(engine, path,
                {.steps = {Step::parse("gaussian:sigma=3,border=mirror"),
                           Step::parse(fmt::format("threshold:low={}", level)), Step::parse("label")}});
    Workbench& bench = stage.bench;
    QTimer mouse;
    QObject::connect(&mouse, &QTimer::timeout, &mouse, [&, moves = 0]() mutable {
        const ThresholdArguments moved{.bounds = {level + (reach * std::sin(++moves / 40.0)), HUGE_VAL}};
        bench.stacks.edit([&](Stack& stack) { moved.putInto(stack.at(1).step); }, true);
    });
    mouse.start(8);
    std::shared_ptr<const ObjectListing> table;
    ImageRequest labels;
    return stage.timePictures(
        runs,
        [&] {
            const ImageRequest& shown = stage.slice()->request.layers.at(0).second.patches.front().image;
            if (bench.objects.listing() == table || shown == labels) return false;
            std::tie(table, labels) = std::tie(bench.objects.listing(), shown);
            return true;
        },
        2);
}

std::vector<double> timeStrokes(Engine& engine, const std::string& path, double diameter, bool isRound,
                                int runs) {
    Stage stage(engine, path, {});
    Workbench& bench = stage.bench;
    SliceCanvas& canvas = stage.window.views().pane(2).canvas();
    bench.painter.setTool(LabelPainter::Tool::Brush);
    if (!bench.painter.tool()) throw Error("The file does not hold labels.");
    bench.painter.editSettings([&](LabelPainter::Settings& settings) { settings = {7, diameter, isRound}; });
    const Tile tile = canvas.layoutOf(*bench.document.current()).currentTile();
    const auto pixelOf = [&](int move) {
        const double angle = move * 6.0 / runs;
        return tile.image.center() + (QPointF(std::cos(angle), std::sin(angle)) * tile.image.width() * 0.4);
    };
    std::vector<double> times;
    QEventLoop loop;
    SharedNode before;
    QObject::connect(&canvas, &QOpenGLWidget::frameSwapped, &loop, [&] {
        if (stage.slice()->request.canvases.front().patches.front().image.node != before) loop.quit();
    });
    QObject::connect(&bench.messages, &Messages::changed, &loop, &QEventLoop::quit);
    for (int move = 0; move < runs && bench.messages.all().empty(); ++move) {
        before = bench.document.current()->shown;
        const Stopwatch stopwatch;
        if (move == 0)
            bench.painter.press(tile, pixelOf(move));
        else
            bench.painter.move(tile, pixelOf(move));
        loop.exec();
        times.push_back(stopwatch.milliseconds());
    }
    if (!bench.messages.all().empty()) throw Error(bench.messages.all().front().text.toStdString());
    return times;
}

std::vector<double> timeSwaps(Engine& engine, const std::string& path, int runs) {
    Stage stage(engine, path, {});
    QTimer again;
    QObject::connect(&again, &QTimer::timeout, &stage.volume(), qOverload<>(&QWidget::update));
    again.start();
    return stage.timePictures(runs, [] { return true; });
}

std::vector<double> timeStalls(Engine& engine, const std::string& path, const Step& step) {
    Stage stage(engine, "demo:phantom", {});
    const auto longestStallOf = [&](const std::function<void()>& begin) {
        double longest = 0;
        Stopwatch stopwatch;
        QEventLoop loop;
        QTimer pulse;
        QObject::connect(&pulse, &QTimer::timeout, &loop, [&, quietPulses = 0]() mutable {
            longest = std::max(longest, std::exchange(stopwatch, {}).milliseconds());
            quietPulses = stage.bench.jobs.running().empty() ? quietPulses + 1 : 0;
            if (quietPulses == 200) loop.quit();
        });
        pulse.start(1);
        begin();
        loop.exec();
        if (!stage.bench.messages.all().empty())
            throw Error(stage.bench.messages.all().front().text.toStdString());
        return longest;
    };
    longestStallOf([] {});
    return {longestStallOf([&] { stage.bench.loader.open({path}); }),
            longestStallOf([&] { stage.bench.stacks.add(step); })};
}

std::vector<double> timeManyItems(Engine& engine, const std::string& path) {
    Stage stage(engine, "demo:phantom", {});
    Workbench& bench = stage.bench;
    std::vector<double> times;
    const auto time = [&](const std::function<void()>& begin) {
        const Stopwatch whole;
        double total = 0;
        double longest = 0;
        Stopwatch stopwatch;
        begin();
        for (int idlePolls = 0; idlePolls < 20;) {
            QCoreApplication::processEvents();
            longest = std::max(longest, stopwatch.milliseconds());
            if (idlePolls == 0) total = whole.milliseconds();
            idlePolls = bench.jobs.running().empty() ? idlePolls + 1 : 0;
            QThread::msleep(1);
            stopwatch = {};
        }
        for (const Message& message : bench.messages.all())
            if (message.severity == Severity::Error) throw Error(message.text.toStdString());
        times.insert(times.end(), {total, longest});
    };
    const QTemporaryDir folder;
    const std::filesystem::path workspace = folder.filePath("many.texelscope").toStdString();
    time([&] { bench.loader.open({path}); });
    time([&] { bench.document.edit([](ViewState& view) { view.framing.crosshair.x ^= 1; }); });
    time([&] { bench.loader.show(bench.document.items().back().id); });
    time([&] { bench.workspaces.saveAs(workspace); });
    time([&] { bench.workspaces.open(workspace); });
    time([&] { bench.closed.close(bench.document.ids()); });
    time([&] { bench.closed.reopen(); });
    return times;
}

std::vector<double> timeFollowing(Engine& engine, const std::string& path, const QStringList& program,
                                  int runs) {
    Stage stage(engine, path, {});
    stage.bench.live.listen();
    QProcess producer;
    producer.start(program.first(), program.mid(1));
    std::vector<double> times;
    std::shared_ptr<const Dataset> painted;
    QEventLoop loop;
    QObject::connect(&producer, &QProcess::finished, &loop, &QEventLoop::quit);
    QObject::connect(&stage.window.views().canvas(2), &QOpenGLWidget::frameSwapped, &loop, [&] {
        const PaneFrame* const frame = stage.slice();
        if (frame == nullptr) return;
        const auto shown = frame->request.canvases.front().patches.front().image.node->source();
        if (std::exchange(painted, shown) == shown) return;
        const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
        producer.waitForReadyRead(0);
        if (producer.canReadLine())
            times.push_back(1000 *
                            (now.count() - producer.readAll().trimmed().split('\n').last().toDouble()));
        if (std::ssize(times) == runs) producer.kill();
    });
    loop.exec();
    return times;
}

std::vector<double> timePlaying(Engine& engine, const std::string& path, bool paints, int runs) {
    Stage stage(engine, path, {});
    stage.window.setUpdatesEnabled(paints);
    if (!paints)
        stage.bench.player.hasBeenSeen = [&views = stage.window.views()](std::int64_t frame) {
            return std::ranges::all_of(views.panesInSight(),
                                       [&](int pane) { return views.canvas(pane).newestFrame() == frame; });
        };
    std::uint64_t seen = 0;
    Timeline::instance().since(seen);
    stage.bench.player.setSettings({.rate = 1000});
    stage.bench.player.setPlaying(true);
    std::optional<std::int64_t> last = 0;
    const std::vector<double> times = stage.timePictures(runs, [&] {
        const std::optional<std::int64_t> painted =
            paints ? stage.volume().paintedFrame() : stage.volume().newestFrame();
        return std::exchange(last, painted) != painted;
    });
    std::int64_t uploaded = 0;
    for (const Activity& activity : Timeline::instance().since(seen))
        uploaded += activity.kind == ActivityKind::Upload ? activity.bytes : 0;
    if (stage.bench.flow.isOnGpu() &&
        uploaded < (runs - 1) * stage.bench.document.current()->original->layout.image.bytes())
        throw Error("Some frames stayed on the GPU. Give a smaller budget.");
    return times;
}

}  // namespace texelscope
