#include "core/view/layout/PaneRequest.h"

#include <algorithm>

#include "core/engine/sampling/Sampling.h"

namespace texelscope {
namespace {

/// A panorama leaves out levels that are wider than this, because their floats would take gigabytes.
constexpr std::int64_t largestPanoramaSide = 2048;

std::int64_t levelsLeftOut(const Item& item) {
    std::int64_t count = 0;
    while (item.sizeAt(count).x > largestPanoramaSide) ++count;
    return count;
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

/// The patch that samples one vector for each arrow. The arrows' grid is tied to the image, so that it moves
/// with the image.
Patch arrowsThrough(const Item& item, Tile tile, int spacing) {
    tile.planes = {};
    Patch patch = tile.pixels().patchOf(item.fieldImage(), tile.size);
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

std::vector<SliceGrid> pixelsOf(const std::vector<Tile>& tiles) {
    std::vector<SliceGrid> grids;
    grids.reserve(tiles.size());
    for (const Tile& tile : tiles) grids.push_back(tile.pixels());
    return grids;
}

}  // namespace

PaneRequest::PaneRequest(const Scene& scene, int normalAxis, std::vector<Tile> placed)
    : SliceRequest(scene, normalAxis, pixelsOf(placed)), tiles(std::move(placed)) {}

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
    if (item.showsCurve() && !tiles.empty()) curve = item.image();
    for (const Tile& tile : tiles) {
        labelled.emplace_back();
        if (!curve && !tile.rotation && tile.planes.count == 1 &&
            (tile.smallestTexel() - (labelRoom * pixelRatio)).isValid() && !tile.visibleTexels().empty())
            labelled.back() =
                item.imageAt({.subresource = tile.subresource, .ofReference = tile.ofReference});
    }
}

double panoramaLevel(const Item& item) {
    double level = 0;
    for (const auto& [index, weight] :
         levelsOf(item.view.sampling, item.view.subresource.level, item.dataset->layout.levels))
        level += weight * static_cast<double>(index);
    return std::max(level - static_cast<double>(levelsLeftOut(item)), 0.0);
}

}  // namespace texelscope
