#include "core/scene/slices/SliceRequest.h"

#include "core/engine/analysis/FittingRange.h"
#include "core/engine/sampling/Sampling.h"
#include "core/engine/textures/Compression.h"

namespace texelscope {
namespace {

/// The item's sampler for slices. Slices hold stored values, so the border colour of a normalised read is
/// converted to stored values.
Sampler samplerOf(const Item& item) {
    Sampler sampler = item.view.sampling.sampler;
    const Dataset dataset = item.image().described();
    if (item.view.sampling.read != ReadMode::Normalised || !canNormalise(dataset.layout.image.type))
        return sampler;
    for (int channel = 0; double& border : sampler.border) {
        const double stored = dataset.encoding.srgb && channel++ < 3 ? srgbEncoded(border) : border;
        border = dataset.rescale(stored * colourRange(dataset.layout.image.type).high);
    }
    return sampler;
}

void addPatch(Canvas& canvas, const SliceGrid& grid, Patch patch) {
    canvas.patches.push_back(std::move(patch));
    canvas.width = std::max(canvas.width, static_cast<int>(grid.canvasSize.x));
    canvas.height = static_cast<int>(grid.canvasSize.y);
}

Canvas layerCanvasOf(const Item& item, const std::vector<SliceGrid>& grids, const SceneLayer& layer) {
    const Transform fractions = fractionsBetween(*item.dataset, *layer.item->dataset);
    Canvas canvas;
    for (SliceGrid grid : grids) {
        if (layer.isOfObjects) grid.planes = {};
        Patch patch = grid.patchThrough(layer.image, layer.item->grid, fractions);
        Slice& slice = patch.slice;
        slice.channels = {layer.channel};
        if (layer.style == Layer::Style::Colours) slice = withChannels(slice, *layer.item);
        slice.marksOutside = true;
        slice.isPointSampled = layer.isOfObjects;
        if (!layer.isOfObjects) slice.sampler.interpolation = item.view.sampling.sampler.interpolation;
        addPatch(canvas, grid, std::move(patch));
    }
    return canvas;
}

/// The canvas that draws some grids at a level. Without a level, each grid shows its own.
Canvas canvasOf(const Item& item, const std::vector<SliceGrid>& grids, std::optional<std::int64_t> level,
                std::size_t firstChannel = 0) {
    const Sampler sampler = samplerOf(item);
    const bool isLabels = hasLabelColours(*item.dataset, item.view.tone());
    Canvas canvas;
    for (const SliceGrid& grid : grids) {
        ImagePoint imagePoint{.subresource = grid.subresource, .ofReference = grid.ofReference};
        imagePoint.subresource.level = level.value_or(grid.subresource.level);
        Patch patch = grid.patchOf(withIdsFolded(item.imageAt(imagePoint), item.view.tone(), isLabels),
                                   item.sizeAt(imagePoint.subresource.level));
        Slice& slice = patch.slice;
        slice = withChannels(slice, item, firstChannel);
        if (grid.channel) slice.channels = {*grid.channel};
        slice.sampler = sampler;
        // Labels must not be averaged, because their mean is not a label.
        slice.isPointSampled = isLabels;
        // When a cube map is sampled by direction, it has no edges for an address mode to act on.
        if (item.dataset->layout.isCube() && item.view.byDirection && !grid.beyondEdges)
            slice.sampler.address = {};
        addPatch(canvas, grid, std::move(patch));
    }
    return canvas;
}

}  // namespace

Slice withChannels(Slice slice, const Item& item, std::size_t first) {
    const std::vector<int> channels = item.shownChannels();
    slice.dimensions = dimensionsOf(item.fullSize());
    slice.channels = {channels.front()};
    for (std::size_t lane = 0; lane < 4 && item.isBlended(); ++lane) {
        slice.lanes = 4;
        slice.channels.at(lane) = first + lane < channels.size() ? channels[first + lane] : -1;
    }
    if (!item.isComposite()) return slice;
    const auto& [name, colour, alpha] = item.groups[item.view.group];
    slice.lanes = 4;
    slice.channels = {colour.front(), colour.size() > 1 ? colour[1] : colour.front(),
                      colour.size() == 2 ? -1 : colour.back(), alpha.value_or(-1)};
    return slice;
}

SliceRequest::SliceRequest(const Item& item, int normalAxis)
    : itemId(item.id), axis(normalAxis), channels(item.shownChannels()),
      colours(static_cast<int>(channels.size()) - (item.hasAlpha() ? 1 : 0)),
      showsError(item.view.comparing.showsError()), isBlended(item.isBlended()) {}

SliceRequest::SliceRequest(const Scene& scene, int normalAxis, std::vector<SliceGrid> placed)
    : SliceRequest(scene.base, normalAxis) {
    const Item& item = scene.base;
    grids = std::move(placed);
    if (grids.empty()) return;
    if (item.view.framing.arrangement == Arrangement::Mips || channels.size() > 4) {
        for (std::size_t first = 0; first < channels.size(); first += 4)
            canvases.push_back(canvasOf(item, grids, std::nullopt, first));
    } else {
        for (const auto& [level, weight] :
             levelsOf(item.view.sampling, item.view.subresource.level, item.dataset->layout.levels)) {
            if (!canvases.empty()) blend = weight;
            canvases.push_back(canvasOf(item, grids, level));
        }
    }
    for (const SceneLayer& layer : scene.layers)
        layers.emplace_back(layer.itemId, layerCanvasOf(item, grids, layer));
}

const ToneMapping& SliceRequest::toneOf(const Item& item, bool ofReference) const {
    return showsError ? item.view.errorTone : item.colouringOf(ofReference).valueTone;
}

double SliceRequest::opaqueOf(const Item& item, bool ofReference) const {
    const Colouring& colouring = item.colouringOf(ofReference);
    const bool hasAlpha =
        colouring.swizzle.empty() ? std::ssize(channels) > colours : colouring.swizzle.size() == 4;
    return hasAlpha && colouring.checkerboard ? colourRange(colourTypeOf(*item.shown)).high : 0;
}

}  // namespace texelscope
