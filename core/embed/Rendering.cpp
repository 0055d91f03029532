#include "core/data/TypedText.h"
#include "core/embed/EngineLease.h"
#include "core/embed/Reading.h"
#include "core/engine/graph/Graph.h"
#include "core/scene/opening/InitialLayer.h"
#include "core/scene/opening/ViewOptions.h"
#include "core/scene/rasters/RasterDrawing.h"
#include "core/scene/volumes/VolumeCamera.h"

namespace texelscope::embed {
namespace {

Item itemOfNode(const SharedNode& node, const Selection& selection) {
    return itemOf(node->description().name, {.selection = selection}, {}, node->description());
}

Raster rasterOf(const Item& item, const ViewOptions& options, int pane, DeviceContext& context,
                const Task& task) {
    const InitialView& view = options.view;
    requireViewTransform(item);
    if (pane == volumePane) requireFullResolution(context, VolumeCamera(item, 1, 1).picture());
    if (!options.size && view.pane != volumePane && (view.pane || !view.castsRays()))
        return rasterInIndexOrder(item, view.pane.value_or(2), view.castsRays(), context, task);
    const auto [width, height] = options.size.value_or(std::pair(1024, 1024));
    return fittedRaster(item, pane, width, height, context, task);
}

}  // namespace

Picture render(const Input& image, const std::vector<std::string>& steps, const std::vector<Input>& overlays,
               const Settings& settings, const Caller& caller) {
    ViewOptions options;
    Selection selection;
    Options known = options.lookOptions();
    known.push_back(options.sizeOption({}, largestPictureSide));
    known.push_back(indexOption("--frame", selection.frame));
    known.push_back(indexOption("--layer", selection.layer));
    applySettings(settings, known);
    options.settleToneMap();
    options.requireSlabFits();
    InitialView& view = options.view;
    view.steps = parsedSteps(steps);

    std::vector inputs{nodeOf(image, "the array")};
    const Item listed = itemOfNode(inputs.front(), selection);
    std::vector<Item> layers;
    layers.reserve(overlays.size());
    for (const Input& overlay : overlays)
        layers.push_back(itemOfNode(inputs.emplace_back(nodeOf(overlay, "the overlay")), {}));
    const int pane = view.castsRays() ? volumePane : view.pane.value_or(2);
    options.requireOffered(listed.image().imageOf(Graph(listed.input, view.steps).result()), {pane});

    const Raster raster =
        EngineLease(deviceOf(inputs), caller, GpuMemory::Arrays)
            .call([&](DeviceContext& context, const Task& task) {
                return rasterOf(withLayers(initialItem(listed, view, context, task), layers, context, task),
                                options, pane, context, task);
            });
    Picture picture{raster.width(), raster.height()};
    picture.rgba.reserve(4 * raster.pixels().size());
    for (const Argb pixel : raster.pixels())
        for (const int level : {redOf(pixel), greenOf(pixel), blueOf(pixel), alphaOf(pixel)})
            picture.rgba.push_back(static_cast<std::uint8_t>(level));
    return picture;
}

}  // namespace texelscope::embed
