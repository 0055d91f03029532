#include "app/Console.h"
#include "app/commands/Viewing.h"
#include "core/base/Text.h"
#include "core/engine/Provider.h"
#include "core/io/Replacement.h"
#include "core/io/store/Destination.h"
#include "core/view/layout/VolumeLayout.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/Picture.h"

#include "app/Interruption.h"
#include "app/commands/Publishing.h"
#include "core/base/HostBudget.h"
#include "core/scene/items/Space.h"
#include "core/scene/looks/Shading.h"
#include "core/scene/opening/InitialLayer.h"
#include "core/scene/opening/Listing.h"
#include "core/view/figures/Figure.h"
#include "core/view/workspace/WorkspaceView.h"
#include <QGuiApplication>

namespace texelscope {
namespace {

struct RenderInvocation : ViewingInvocation {
    std::filesystem::path target;
    bool annotates = false;
    bool replaces = false;
    bool connects = false;
    bool approximates = false;
    Publishing publishing;

    Options ownOptions() {
        Options options{
            fileArgument(),
            {.name = "OUT",
             .help = "A picture as .png, .svg or .pdf, or with --movie an .mp4, .webm or .webp",
             .take = [this](const std::string& text) { target = text; },
             .required = true},
            sizeOption(
                "Fit the view into this, in true proportions. Without it, an axis view has a pixel for each "
                "texel in index order, and the 3D view is 1024x1024",
                largestPictureSide),
            {"--annotate", "", "Add the title, the bars and the orientation, as in the window",
             [this](const std::string&) { annotates = true; }},
            {"--force", "", "Replace OUT if it exists", [this](const std::string&) { replaces = true; }},
            {"--connect", "", "Let a workspace read the URLs that it names",
             [this](const std::string&) { connects = true; }},
            {"--approximate", "", "Draw a volume that is beyond the budget in 3D from a reduced copy",
             [this](const std::string&) { approximates = true; }},
            eachOption(),
        };
        for (const Options& more : {publishing.figureOptions(), publishing.movieOptions()})
            options.insert(options.end(), more.begin(), more.end());
        return options;
    }

    void check() {
        publishing.settleFor(target);
        requireOneImage();
        settleToneMap();
        if (view.pane && !publishing.panes.empty())
            throw Error("--view and --panes both choose the views. Give one.");
        if (!view.pane && publishing.panes.empty() && publishing.movie &&
            publishing.movie->kind == Movie::Kind::Orbit)
            view.pane = volumePane;
        if (annotates && publishing.isFigure)
            throw Error("--annotate gives the window's labels, and a figure has its own. Choose one.");
        requireSlabFits();
    }

    /// The panes that the options ask for, of a file.
    std::vector<int> panes() const {
        if (!publishing.panes.empty()) return publishing.panes;
        return {view.castsRays() ? volumePane : view.pane.value_or(2)};
    }

    /// Throws FileError unless the result of the steps has the view that the options ask for.
    void requireViewOf(const ImageRequest& image) const {
        namingFile(file.string(), [&] { requireOffered(image, panes()); });
    }

    /// Gives the view's other inputs their nodes, checks that the steps can run, and returns their result.
    SharedNode prepareSteps(const Item& listed, const std::vector<NamedInput>& others) {
        const SharedNode input = sourceNode(listed.original);
        const NamedNodes nodes = nodesOf(others, input, view.steps);
        for (OtherInput& other : view.others) other.node = nodes.at(other.name);
        SharedNode result = Graph(input, view.steps, nodes).result();
        requireViewOf(ImageRequest(input, listed.view.subresource).imageOf(result));
        return result;
    }

    bool isMovie(Movie::Kind kind) const { return publishing.movie && publishing.movie->kind == kind; }

    Workload workloadOf(const SharedNode& shown) const {
        const Layout& layout = shown->layout();
        // The steps and the search for a range go through one frame, unless a movie shows all.
        Workload workload = (Workload::of(shown) + Workload::ofPass(shown->description(), 3)) *
                            (isMovie(Movie::Kind::Frames) ? 1 : 1 / static_cast<double>(layout.frames));
        if (std::ranges::count(panes(), volumePane) == 0) return workload;
        // Rays need the whole volume, which a GPU may have room for where the host's budget has none.
        if (layout.image.bytes() > hostBudget() / 2) return Workload::needingGpu();
        // A mean skips nothing. The other modes skip most of a scan, which is not known before it is read.
        const double secondsPerStep = view.mode == RenderMode::Mean ? 10e-9 : 3e-9;
        const auto [width, height] = size.value_or(std::pair(1024, 1024));
        const double pictures = isMovie(Movie::Kind::Orbit) ? publishing.movie->orbitLength : 1;
        workload.coreSeconds += pictures * (view.hasShadows ? 20 : 1) * secondsPerStep * width * height *
                                std::cbrt(layout.image.size.as<double>().product());
        return workload;
    }

    /// Refuses a 3D view of a volume beyond the budget, unless --approximate is given. Rays cannot be
    /// streamed, and the block means of a reduced copy lose peaks and thin structures.
    void settleApproximation(Engine& worker, const Item& item, const Task& task) {
        const auto isHeld = [&](DeviceContext& context, const Task& running) {
            return context.provider().hold(item.image(), running) &&
                   !failureOf([&] { requireFullResolution(context, VolumeLayout(item, {1, 1}).picture()); });
        };
        if (worker.call(isHeld, task)) return;
        if (!approximates)
            throw FileError(file.string(),
                            "it is beyond the memory budget, so a 3D view of it could only be drawn from a "
                            "reduced copy. Raise --gpu-memory or --host-memory, cut it with --region or "
                            "--level, project along an axis, or allow that with --approximate.");
        warn(file, {{WarningKind::Approximate,
                     "The picture is approximate: it shows a reduced copy of the volume."}});
    }

    /// A file's item in its first look, with its layers.
    Item loaded(Engine& worker, const Item& listed, const std::vector<Item>& overlays) {
        const ProgressBar progress("Reading");
        listed.dataset->source->prepare(progress.task());
        for (const Item& over : overlays) over.dataset->source->prepare(progress.task());
        const Item item = worker.call(
            [&](DeviceContext& context, const Task& task) {
                return withLayers(initialItem(listed, view, context, task), overlays, context, task);
            },
            progress.task());
        for (const auto& [id, over] : item.layerItems) {
            if (!meets(*over->dataset, *item.dataset))
                warn(over->path, {{WarningKind::Irregular,
                                   fmt::format("It lies wholly outside {}.", item.dataset->name)}});
        }
        return item;
    }

    std::vector<Shot> shotsOf(const Item& item) const {
        const auto [width, height] = size.value_or(std::pair(1024, 1024));
        const QSize each = size ? sizeOfPanes(panes().size(), {width, height}) : QSize(width, height);
        std::vector<Shot> shots;
        for (const int pane : panes())
            shots.push_back({item, pane, each, annotates,
                             annotates ? std::max(std::min(each.width(), each.height()) / 600.0, 1.0) : 1,
                             annotates ? theme().canvas : Qt::black});
        return shots;
    }

    /// Draws the shots, and writes the picture, the figure or the movie. With `inIndexOrder`, a picture has a
    /// pixel for each texel.
    Json write(Engine& worker, std::vector<Shot> shots, bool inIndexOrder, const std::filesystem::path& out) {
        const ProgressBar progress("Rendering");
        const CancelOnSignal interruption(progress.task());
        for (const Shot& shot : shots) {
            requireViewTransform(shot.item);
            if (shot.pane == volumePane) settleApproximation(worker, shot.item, progress.task());
        }
        const FigureStyle style =
            publishing.styleFor(shots.front().item, size ? std::optional(size->first) : std::nullopt);
        const Photographer draw = [&](std::span<const Shot> seen, const Task& task) {
            if (publishing.isFigure) return figureOf(seen, style, worker, task).image();
            if (!inIndexOrder) return imageOfPanes(worker, seen, task);
            return worker.call(std::bind_front(pictureInIndexOrder, seen.front().item, view.pane.value_or(2),
                                               view.castsRays()),
                               task);
        };
        Json result{{"backend", backendNameOf(worker)}};
        QSize pixels;
        if (publishing.movie) {
            const Movie movie = movieOf(shots);
            if (publishing.isFigure)
                shots.front().background = style.ground == Ground::Black ? Qt::black : Qt::white;
            pixels = saveMovie(movie, shots, draw, out, progress.task());
            result["frames"] = movie.lengthFor(shots.front().item);
        } else if (publishing.isFigure) {
            const Drawing drawing = figureOf(shots, style, worker, progress.task());
            drawing.save(out);
            pixels = drawing.pixels();
        } else {
            const QImage image = draw(shots, progress.task());
            savePng(image, out);
            pixels = image.size();
        }
        result["size"] = {pixels.width(), pixels.height()};
        if (!json)
            printTable(
                {{out.string(),
                  formatSize({pixels.width(), pixels.height(), 1}) +
                      (publishing.movie ? fmt::format(", {} frames", result["frames"].get<std::int64_t>())
                                        : "")}});
        return result;
    }

    Movie movieOf(const std::vector<Shot>& shots) const {
        Movie movie = publishing.movie.value();
        const Shot& first = shots.front();
        if (const std::string obstacle = movie.obstacleFor(first.item); !obstacle.empty())
            throw FileError(file.string(), fmt::format("it {}, so it has no movie of that kind.", obstacle));
        if (movie.kind == Movie::Kind::Orbit && (std::ranges::count(shots, volumePane, &Shot::pane) == 0 ||
                                                 view.pane.value_or(volumePane) != volumePane))
            throw Error("--movie orbit turns the 3D view, so it needs that view.");
        if (movie.kind == Movie::Kind::Slices && first.pane == volumePane &&
            !first.item.view.rendering.hasPlanes())
            throw Error("--movie slices needs a view across an axis.");
        if (first.pane != volumePane) movie.axis = first.pane;
        return movie;
    }

    void renderAll() {
        check();
        // Annotations need fonts, and fonts need a QGuiApplication.
        std::array<std::string, 3> words{"texelscope", "-platform", "offscreen"};
        std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data()};
        int count = 3;
        std::optional<QGuiApplication> application;
        // Qt's warnings about the lack of a desktop are of no use to a command, so only fatal messages are
        // shown.
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& text) {
            if (type == QtFatalMsg) printError(text.toStdString());
        });
        if (annotates || publishing.isFigure) application.emplace(count, arguments.data());
        run([this] { return hasExtension(file, workspaceExtension) ? renderWorkspace() : renderFile(); });
    }

    Json renderWorkspace() {
        if (!view.steps.empty() || !view.overlays.empty() || hasNamedInputs() || dataset ||
            selection.region || selection.channels || openOptions() != OpenOptions())
            throw FileError(
                file.string(),
                "a workspace has its own files, steps and layers, so options can only change its view.");
        const std::filesystem::path out = outputFor(target);
        WorkspaceView workspace(file, {}, connects);
        requireReplaceable(out, replaces, workspace.files());
        requireViewOf(workspace.current().shownImage());
        workspace.current().dataset->layout.requireContains(selection.first());
        const auto change = [this](Item& item) {
            Subresource& image = item.view.subresource;
            image = {selection.frame.value_or(image.frame), selection.layer.value_or(image.layer),
                     selection.face.value_or(image.face), image.level};
            if (selection.level) item.setLevel(static_cast<double>(*selection.level));
            applyStart(item, view);
        };
        Json result;
        withEngine(workloadOf(workspace.current().shown), [&](Engine& worker) {
            std::vector<Shot> shots =
                workspace.shotsOf(worker.call([&](DeviceContext& context, const Task& task) {
                    return workspace.itemsOnScreen(change, context, task);
                }));
            if (!publishing.panes.empty()) shots.resize(publishing.panes.size(), shots.front());
            for (std::size_t index = 0; index < shots.size(); ++index) {
                Shot& shot = shots[index];
                if (size) shot = shot.resized(sizeOfPanes(shots.size(), {size->first, size->second}));
                if (!publishing.panes.empty()) shot.pane = publishing.panes[index];
                shot.isAnnotated = annotates;
                if (!annotates) shot.background = Qt::black;
            }
            result = write(worker, shots, false, out);
        });
        return result;
    }

    Json renderFile() {
        const bool inIndexOrder = !size && view.pane != volumePane && publishing.panes.empty() &&
                                  !publishing.isFigure && (view.pane || !view.castsRays());
        if (annotates && inIndexOrder) throw Error("--annotate needs --size WxH for an axis view.");
        const std::filesystem::path out = outputFor(target);
        const Contents contents = openContents();
        const Dataset& chosen = chooseFrom(contents);
        const Item listed =
            namingFile(file.string(), [&] { return itemOf(file, opening(), contents, chosen); });
        const std::vector<NamedInput> others = openOthers(chosen);
        std::vector<std::filesystem::path> inputs = otherInputs();
        std::ranges::copy(chosen.provenance->files, std::back_inserter(inputs));
        std::vector<Item> overlays;
        for (const OtherInput& overlay : view.overlays) {
            const Listing listing = listingOf(overlay.path, overlay.opening);
            if (listing.failure) std::rethrow_exception(listing.failure);
            overlays.push_back(listing.items[listing.preferred]);
            std::ranges::copy(overlays.back().files, std::back_inserter(inputs));
        }
        requireReplaceable(out, replaces, inputs);
        const SharedNode shown = prepareSteps(listed, others);
        Json result;
        withEngine(workloadOf(shown), [&](Engine& worker) {
            result = write(worker, shotsOf(loaded(worker, listed, overlays)), inIndexOrder, out);
        });
        return result;
    }
};

}  // namespace

Command renderCommand() {
    const auto call = std::make_shared<RenderInvocation>();
    return {"render",
            "Draw a view of a file or a workspace as a picture, a figure or a movie, with no display",
            "Examples:\n  texelscope render lung.mha mip.png --view y --mode mip --range -1000:400\n"
            "  texelscope render demo:phantom head.png --view 3d --preset ct-bone --size 1920x1080\n"
            "  texelscope render tas.nc map.pdf --show contours --width 90\n"
            "  texelscope render tuned.texelscope turn.mp4 --movie orbit",
            call->withViewingOptions(call->ownOptions()),
            [call] { call->renderAll(); },
            [call](const std::filesystem::path& path) {
                return resolvedPath(call->target) == resolvedPath(path);
            }};
}

}  // namespace texelscope
