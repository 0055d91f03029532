#include "app/Console.h"
#include "app/commands/Viewing.h"
#include "core/base/Text.h"
#include "core/engine/Provider.h"
#include "core/io/Replacement.h"
#include "core/io/store/Destination.h"
#include "core/view/layout/VolumeLayout.h"
#include "core/view/looks/Theme.h"
#include "core/view/pictures/Picture.h"

#include "core/base/HostBudget.h"
#include "core/view/opening/InitialLayer.h"
#include "core/view/opening/Listing.h"
#include "core/view/scene/Space.h"
#include <QGuiApplication>

namespace texelscope {
namespace {

struct RenderInvocation : ViewingInvocation {
    std::filesystem::path target;
    bool annotates = false;
    bool replaces = false;
    bool approximates = false;

    Options ownOptions() {
        return {
            fileArgument(),
            {.name = "OUT",
             .help = "A PNG file",
             .take = [this](const std::string& text) { target = text; },
             .required = true},
            sizeOption(
                "Fit the view into this, in true proportions. Without it, an axis view has a pixel for each "
                "texel in index order, and the 3D view is 1024x1024",
                largestPictureSide),
            {"--annotate", "", "Add the title, the bars and the orientation, as in the window",
             [this](const std::string&) { annotates = true; }},
            {"--force", "", "Replace OUT if it exists", [this](const std::string&) { replaces = true; }},
            {"--approximate", "", "Draw a volume that is beyond the budget in 3D from a reduced copy",
             [this](const std::string&) { approximates = true; }},
            eachOption(),
        };
    }

    void check() {
        namingFile(target.string(), [this] {
            if (lowercased(target.extension().string()) != ".png")
                throw BadData("a picture is written as PNG. Give it a name that ends in .png.");
        });
        requireOneImage();
        if (!view.pane) view.pane = view.castsRays() ? volumePane : 2;
        if (annotates && !size && view.pane != volumePane)
            throw Error("--annotate needs --size WxH for an axis view.");
        if (view.thickness &&
            (view.castsRays() || view.mode.value_or(RenderMode::Slice) == RenderMode::Slice))
            throw Error("--slab needs an axis view, and --mode mip, minip or mean.");
    }

    /// Throws FileError unless the result of the steps has the view that the options ask for.
    void requireViewOf(const ImageRequest& image) const {
        const Index3 length = image.shape().size;
        const int axis = view.pane == volumePane ? 2 : *view.pane;
        if (image.described().layout.image.size.z == 1 && (view.castsRays() || axis != 2))
            throw FileError(file.string(), "it is a picture, and has only the view across z.");
        if (view.index >= length[axis])
            throw FileError(file.string(), fmt::format("it has no slice {} along {}. The last is {}.",
                                                       *view.index, "xyz"[axis], length[axis] - 1));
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

    Workload workloadOf(const SharedNode& shown) const {
        const Layout& layout = shown->layout();
        // The steps and the search for a range go through one frame.
        Workload workload = (Workload::of(shown) + Workload::ofPass(shown->description(), 3)) *
                            (1 / static_cast<double>(layout.frames));
        if (!view.castsRays()) return workload;
        // Rays need the whole volume, which a GPU may have room for where the host's budget has none.
        if (layout.image.bytes() > hostBudget() / 2) return Workload::needingGpu();
        // A mean skips nothing. The other modes skip most of a scan, which is not known before it is read.
        const double secondsPerStep = view.mode == RenderMode::Mean ? 10e-9 : 3e-9;
        const auto [width, height] = size.value_or(std::pair(1024, 1024));
        workload.coreSeconds += (view.hasShadows ? 20 : 1) * secondsPerStep * width * height *
                                std::cbrt(layout.image.size.as<double>().product());
        return workload;
    }

    /// Refuses a 3D view of a volume beyond the budget, unless --approximate is given. Rays cannot be
    /// streamed, and the block means of a reduced copy lose peaks and thin structures.
    void settleApproximation(Engine& worker, const Item& item, const Task& task) {
        const auto isHeld = [&](DeviceContext& context, const Task& running) {
            return context.provider().hold(item.image(), running) &&
                   fitsWhole(context, VolumeLayout(item, {1, 1}).picture());
        };
        if (!view.castsRays() || worker.call(isHeld, task)) return;
        if (!approximates)
            throw FileError(file.string(),
                            "it is beyond the memory budget, so a 3D view of it could only be drawn from a "
                            "reduced copy. Raise --gpu-memory or --host-memory, cut it with --region or "
                            "--level, project along an axis, or allow that with --approximate.");
        warn(file, {{WarningKind::Approximate,
                     "The picture is approximate: it shows a reduced copy of the volume."}});
    }

    QImage draw(Engine& worker, const Item& listed, const std::vector<Item>& overlays) {
        const ProgressBar progress("Rendering");
        listed.dataset->source->prepare(progress.task());
        for (const Item& over : overlays) over.dataset->source->prepare(progress.task());
        const Item item = worker.call(
            [&](DeviceContext& context, const Task& task) {
                return withLayers(initialItem(listed, view, context, task), overlays, context, task);
            },
            progress.task());
        settleApproximation(worker, item, progress.task());
        for (const auto& [id, over] : item.layerItems) {
            if (!meets(*over->dataset, *item.dataset))
                warn(over->path, {{WarningKind::Irregular,
                                   fmt::format("It lies wholly outside {}.", item.dataset->name)}});
        }
        if (!size && view.pane != volumePane)
            return worker.call(std::bind_front(pictureInIndexOrder, item, *view.pane, view.castsRays()),
                               progress.task());
        const auto [width, height] = size.value_or(std::pair(1024, 1024));
        Shot shot{item, view.castsRays() ? volumePane : *view.pane, {width, height}};
        if (annotates) {
            shot.annotationScale = std::max(std::min(width, height) / 600.0, 1.0);
            shot.background = theme().canvas;
        }
        return worker
            .call([&](DeviceContext& context, const Task& task) { return Picture(shot, context, task); },
                  progress.task())
            .finished({});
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
        if (annotates) application.emplace(count, arguments.data());
        run([this] { return render(); });
    }

    Json render() {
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
            const QImage image = draw(worker, listed, overlays);
            savePng(image, out);
            const std::string backend = worker.call(
                [](DeviceContext& context, const Task&) { return context.backend().identity().name; });
            result = {{"backend", backend}, {"size", {image.width(), image.height()}}};
            if (!json) printTable({{out.string(), formatSize({image.width(), image.height(), 1})}});
        });
        return result;
    }
};

}  // namespace

Command renderCommand() {
    const auto call = std::make_shared<RenderInvocation>();
    return {"render",
            "Draw one view as a picture, with no display",
            "Examples:\n  texelscope render lung.mha mip.png --view y --mode mip --range -1000:400\n"
            "  texelscope render demo:phantom head.png --view 3d --preset ct-bone --size 1920x1080",
            call->withViewingOptions(call->ownOptions()),
            [call] { call->renderAll(); },
            [call](const std::filesystem::path& path) {
                return resolvedPath(call->target) == resolvedPath(path);
            }};
}

}  // namespace texelscope
