#include "core/scene/items/LabelLayers.h"
#include "core/engine/paint/PaintedSource.h"
#include "core/scene/items/Scene.h"
#include "core/scene/items/Space.h"
#include "core/scene/opening/InitialView.h"

namespace texelscope {

Item blankLabelsLike(const Dataset& grid, const std::string& name) {
    Dataset labels{.name = name,
                   .layout = {.image = {grid.layout.image.size}, .frames = grid.layout.frames},
                   .geometry = grid.geometry,
                   .coordinates = grid.coordinates,
                   .kind = ValueKind::Labels,
                   .channelNames = {"label"},
                   .frameTimes = grid.frameTimes,
                   .timeUnit = grid.timeUnit,
                   .calendar = grid.calendar,
                   .source = blankSource()};
    labels.geometry.exaggeration = 1;
    Item item = itemOf({}, {}, {.format = "painted labels"}, labels);
    item.isBlank = true;
    return item;
}

bool canBePainted(const Item& item) {
    return (item.hasFile() || item.isBlank) && item.inputFault.empty() && suitsPainting(*item.original);
}

const Item* foremostLabelsOf(const Item& scene, bool (*suits)(const Item&)) {
    const Item* foremost = suits(scene) ? &scene : nullptr;
    for (const Layer& layer : scene.view.layers) {
        const auto found = scene.layerItems.find(layer.itemId);
        if (found == scene.layerItems.end() || !layer.showsLabels() || !suits(*found->second)) continue;
        if (layer.itemId == scene.view.activeLayerId) return found->second.get();
        if (foremost != &scene && layer.isVisible) foremost = found->second.get();
    }
    return foremost;
}

const Item* paintedItemOf(const Item& scene) {
    return foremostLabelsOf(scene, canBePainted);
}

PaintJob paintJobFor(const Item& scene, std::int64_t label) {
    const Item& item = *paintedItemOf(scene);
    const Dataset& labels = item.input->description();
    return {
        .labels = {item.input, {.frame = std::min(item.view.subresource.frame, labels.layout.frames - 1)}},
        .grid = UnevenGrid(labels),
        .toWorld = Metric(scene).evenSpace() * fractionsBetween(labels, *scene.dataset) *
                   Transform::scaling(labels.layout.image.size.as<double>()).inverted(),
        .label = label};
}

std::optional<ValueLimit> valueLimitFor(const Item& scene, const ValueRange& range) {
    const Scene drawn(scene);
    const auto isQuantity = [](const Item& item) { return item.dataset->kind == ValueKind::Quantity; };
    const Item* image = &drawn.base;
    for (const SceneLayer& layer : drawn.layers)
        if (!isQuantity(*image)) image = layer.item.get();
    if (!isQuantity(*image)) return std::nullopt;
    return ValueLimit{image->shownImage(), image->rangedChannels().front(), image->grid,
                      fractionsBetween(paintedItemOf(scene)->input->description(), *image->dataset), range};
}

std::optional<Index3> texelAtFraction(const ImageRequest& image, const Real3& fraction) {
    const auto [x, y, z] = fraction;
    if (std::min({x, y, z}) < 0 || std::max({x, y, z}) >= 1) return std::nullopt;
    const Index3 size = image.shape().size;
    Index3 texel =
        UnevenGrid(image.described()).stored(fraction * size.as<double>(), size).as<std::int64_t>();
    for (int axis = 0; axis < 3; ++axis) texel[axis] = std::min(texel[axis], size[axis] - 1);
    return texel;
}

std::optional<Index3> texelUnder(const Item& scene, const Real3& fraction, const ImageRequest& image) {
    return texelAtFraction(image, fractionsBetween(*scene.dataset, image.described())(fraction));
}

}  // namespace texelscope
