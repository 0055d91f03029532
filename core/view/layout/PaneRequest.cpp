#include "core/view/layout/PaneRequest.h"

#include <algorithm>

#include "core/engine/analysis/FittingRange.h"
#include "core/engine/sampling/Sampling.h"
#include "core/engine/textures/Compression.h"
#include "core/view/looks/ColourMaps.h"

namespace texelscope {
namespace {

/// A panorama leaves out levels that are wider than this, because their floats would take gigabytes.
constexpr std::int64_t largestPanoramaSide = 2048;

std::int64_t levelsLeftOut(const Item& item) {
    std::int64_t count = 0;
    while (item.sizeAt(count).x > largestPanoramaSide) ++count;
    return count;
}

/// Gives a slice the item's channels: red, green, blue and alpha. Grey fills the first three. A composite's
/// go four at a time, from `first` on.
Slice withChannels(Slice slice, const Item& item, std::size_t first = 0) {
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

Canvas cubeOf(const Item& item, bool ofReference) {
    const std::int64_t skipped = levelsLeftOut(item);
    const std::int64_t levels = item.dataset->layout.levels;
    const auto side = static_cast<int>(item.sizeAt(skipped).x);
    Canvas cube{side, side, static_cast<int>(std::max<std::int64_t>(levels - skipped, 1))};
    ImagePoint imagePoint{.subresource = item.view.subresource, .ofReference = ofReference};
    for (int level = 0; level < cube.cubeLevels; ++level) {
        imagePoint.subresource.level = std::min(level + skipped, levels - 1);
        const auto pixels = static_cast<int>(item.sizeAt(level + skipped).x);
        const float step =
            static_cast<float>(item.sizeAt(imagePoint.subresource.level).x) / static_cast<float>(pixels);
        for (int face = 0; face < 6; ++face) {
            Slice slice = withChannels(
                {.right = {step, 0, 0}, .down = {0, step, 0}, .width = pixels, .height = pixels}, item);
            if (item.dataset->layout.isCube()) {
                imagePoint.subresource.face = face;
            } else {
                const Real3 corner =
                    stripPointOf({face, 0, 0}) * item.sizeAt(imagePoint.subresource.level).as<double>();
                slice.corner.offset = corner.as<float>();
                if (stripPointOf({face, 0, 0}).x > 0)
                    std::tie(slice.right.x, slice.down.y) = std::pair(-step, -step);
            }
            cube.patches.push_back({item.imageAt(imagePoint), slice, {.face = face, .level = level}});
        }
    }
    return cube;
}

/// The level on screen of a map of latitude and longitude, shrunk if it is very wide.
Canvas flatMapOf(const Item& item, bool ofReference) {
    const Index3 size = item.size();
    const std::int64_t shrinking = divideRoundingUp(std::max(size.x, 2 * size.y), 2 * largestPanoramaSide);
    const Int3 pixels =
        Index3{divideRoundingUp(size.x, shrinking), divideRoundingUp(size.y, shrinking), 1}.as<int>();
    const Float3 step = size.as<float>() / pixels.as<float>();
    const Slice slice = withChannels(
        {.right = {step.x, 0, 0}, .down = {0, step.y, 0}, .width = pixels.x, .height = pixels.y}, item);
    return {pixels.x,
            pixels.y,
            0,
            {{item.imageAt({.subresource = item.view.subresource, .ofReference = ofReference}), slice}}};
}

void addPatch(Canvas& canvas, const Tile& tile, Patch patch) {
    canvas.patches.push_back(std::move(patch));
    canvas.width = std::max(canvas.width, tile.clip.right() + 1);
    canvas.height = tile.clip.height();
}

Canvas layerCanvasOf(const Item& item, const std::vector<Tile>& tiles, const SceneLayer& layer) {
    const Transform fractions = fractionsBetween(*item.dataset, *layer.item->dataset);
    Canvas canvas;
    for (Tile tile : tiles) {
        if (layer.isOfObjects) tile.planes = {};
        Patch patch = tile.patchThrough(layer.image, layer.item->grid, fractions);
        Slice& slice = patch.slice;
        slice.channels = {layer.channel};
        if (layer.style == Layer::Style::Colours) slice = withChannels(slice, *layer.item);
        slice.marksOutside = true;
        slice.isPointSampled = layer.isOfObjects;
        if (!layer.isOfObjects) slice.sampler.interpolation = item.view.sampling.sampler.interpolation;
        addPatch(canvas, tile, std::move(patch));
    }
    return canvas;
}

/// The patch that samples one vector for each arrow. The arrows' grid is tied to the image, so that it moves
/// with the image.
Patch arrowsThrough(const Item& item, Tile tile, int spacing) {
    tile.planes = {};
    Patch patch = tile.patchOf(item.fieldImage(), tile.size);
    Slice& slice = patch.slice;
    const QPoint toCorner = tile.image.topLeft().toPoint() - tile.covered().topLeft();
    const QPoint first(((toCorner.x() % spacing) - spacing) % spacing,
                       ((toCorner.y() % spacing) - spacing) % spacing);
    slice.corner.offset = slice.corner.offset + (slice.right * static_cast<float>(first.x())) +
                          (slice.down * static_cast<float>(first.y()));
    slice.right = slice.right * static_cast<float>(spacing);
    slice.down = slice.down * static_cast<float>(spacing);
    slice.width = divideRoundingUp(slice.width - first.x(), spacing);
    slice.height = divideRoundingUp(slice.height - first.y(), spacing);
    slice.sampler.interpolation = Interpolation::Linear;
    slice.channels = {0, 1, item.field->layout.image.channels > 2 ? 2 : -1, -1};
    slice.lanes = 4;
    slice.marksOutside = slice.isPointSampled = true;
    return patch;
}

/// The canvas that draws some tiles at a level. Without a level, each tile shows its own.
Canvas canvasOf(const Item& item, const std::vector<Tile>& tiles, std::optional<std::int64_t> level,
                std::size_t firstChannel = 0) {
    const Sampler sampler = samplerOf(item);
    Canvas canvas;
    for (const Tile& tile : tiles) {
        ImagePoint imagePoint{.subresource = tile.subresource, .ofReference = tile.ofReference};
        imagePoint.subresource.level = level.value_or(tile.subresource.level);
        Patch patch = tile.patchOf(item.imageAt(imagePoint), item.sizeAt(imagePoint.subresource.level));
        Slice& slice = patch.slice;
        slice = withChannels(slice, item, firstChannel);
        slice.sampler = sampler;
        // Labels must not be averaged, because their mean is not a label.
        slice.isPointSampled = hasLabelColours(*item.dataset, item.view.tone());
        // When a cube map is sampled by direction, it has no edges for an address mode to act on.
        if (item.dataset->layout.isCube() && item.view.byDirection && !tile.beyondEdges)
            slice.sampler.address = {};
        addPatch(canvas, tile, std::move(patch));
    }
    return canvas;
}

}  // namespace

PaneRequest::PaneRequest(const Item& item, int normalAxis)
    : itemId(item.id), axis(normalAxis), channels(item.shownChannels()),
      colours(static_cast<int>(channels.size()) - (item.hasAlpha() ? 1 : 0)),
      showsError(item.view.comparing.showsError()), isBlended(item.isBlended()) {}

PaneRequest::PaneRequest(const Scene& scene, int normalAxis, std::vector<Tile> placed)
    : PaneRequest(scene.base, normalAxis) {
    const Item& item = scene.base;
    tiles = std::move(placed);
    if (tiles.empty()) return;
    if (item.view.framing.arrangement == Arrangement::Mips || channels.size() > 4) {
        for (std::size_t first = 0; first < channels.size(); first += 4)
            canvases.push_back(canvasOf(item, tiles, std::nullopt, first));
    } else {
        for (const auto& [level, weight] :
             levelsOf(item.view.sampling, item.view.subresource.level, item.dataset->layout.levels)) {
            if (!canvases.empty()) blend = weight;
            canvases.push_back(canvasOf(item, tiles, level));
        }
    }
    for (const SceneLayer& layer : scene.layers)
        layers.emplace_back(layer.itemId, layerCanvasOf(item, tiles, layer));
}

PaneRequest::PaneRequest(const Scene& scene, const PaneLayout& layout, const QSizeF& labelRoom,
                         double pixelRatio)
    : PaneRequest(scene, layout.axes().normal, layout.tiles()) {
    const Item& item = scene.base;
    if (item.field && item.view.field.showsArrows && item.view.framing.arrangement == Arrangement::Single &&
        !tiles.empty()) {
        arrowSpacing = std::max(qRound(18 * pixelRatio), 4);
        arrows = arrowsThrough(item, tiles.front(), arrowSpacing);
    }
    if (item.view.framing.arrangement == Arrangement::Panorama)
        for (const PaneLayout::Part& part : layout.parts())
            canvases.push_back((item.environmentMap() == EnvironmentMap::LatitudeLongitude
                                    ? flatMapOf
                                    : cubeOf)(item, part.ofReference));
    for (const Tile& tile : tiles) {
        labelled.emplace_back();
        if (!tile.rotation && tile.planes.count == 1 &&
            (tile.smallestTexel() - (labelRoom * pixelRatio)).isValid() && !tile.visibleTexels().empty())
            labelled.back() =
                item.imageAt({.subresource = tile.subresource, .ofReference = tile.ofReference});
    }
}

const ToneMapping& PaneRequest::toneOf(const Item& item, bool ofReference) const {
    return showsError ? item.view.errorTone : item.colouringOf(ofReference).valueTone;
}

double PaneRequest::opaqueOf(const Item& item, bool ofReference) const {
    const Colouring& colouring = item.colouringOf(ofReference);
    const bool hasAlpha =
        colouring.swizzle.empty() ? std::ssize(channels) > colours : colouring.swizzle.size() == 4;
    return hasAlpha && colouring.checkerboard ? colourRange(colourTypeOf(*item.shown)).high : 0;
}

double panoramaLevel(const Item& item) {
    double level = 0;
    for (const auto& [index, weight] :
         levelsOf(item.view.sampling, item.view.subresource.level, item.dataset->layout.levels))
        level += weight * static_cast<double>(index);
    return std::max(level - static_cast<double>(levelsLeftOut(item)), 0.0);
}

}  // namespace texelscope
