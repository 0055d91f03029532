#include "core/scene/rasters/RasterDrawing.h"

#include "core/engine/streaming/ProgressiveSlice.h"
#include "core/scene/volumes/VolumeCamera.h"

#include <tbb/parallel_for.h>

namespace texelscope {
namespace {

void drawSlab(const RasterTarget& target, const Shading& shading, bool drawsZeros,
              const SliceRequest& request, std::size_t index, const Region& rows) {
    std::vector<std::vector<float>> planes;
    Patch patch;
    // The line of zeros needs the rows above and below.
    const int above = drawsZeros && rows.begin.y > 0 ? 1 : 0;
    for (const Canvas& canvas : request.canvases) {
        patch = canvas.patches.at(index);
        const int below = drawsZeros && rows.end.y < patch.slice.height ? 1 : 0;
        patch.slice.corner.offset =
            patch.slice.corner.offset + (patch.slice.down * static_cast<float>(rows.begin.y - above));
        patch.slice.height = static_cast<int>(rows.size().y) + above + below;
        planes.push_back(target.valuesOf(patch));
    }
    const Slice& slice = patch.slice;
    const auto valuesOf = [&](int x, int y) {
        PixelValues values{};
        const std::int64_t row = std::clamp(y + above, 0, slice.height - 1);
        const std::int64_t first = ((row * slice.width) + std::clamp(x, 0, slice.width - 1)) * slice.lanes;
        for (int lane = 0; lane < slice.lanes; ++lane) {
            values.at(lane) = planes.front()[first + lane];
            values.at(lane + 4) = planes.back()[first + lane];
            if (request.blend > 0 && !std::isnan(values.at(lane)))
                values.at(lane) =
                    std::lerp(values.at(lane), values.at(lane + 4), static_cast<float>(request.blend));
        }
        return values;
    };
    target.fill(rows.shifted({patch.place.x, patch.place.y, 0}), [&](int x, int y) -> Argb {
        const PixelValues values = valuesOf(x, y);
        if (target.clearsNan && std::isnan(values[0])) return 0;
        if (!drawsZeros) return shading(values);
        return withZeroLine(
            shading(values), values[0],
            {valuesOf(x + 1, y)[0], valuesOf(x - 1, y)[0], valuesOf(x, y + 1)[0], valuesOf(x, y - 1)[0]});
    });
}

void drawLayer(const RasterTarget& target, const SceneLayer& layer, const Patch& patch, const Region& pixels,
               double pixelRatio) {
    const std::vector<float> values = target.valuesOf(patch);
    const Slice& slice = patch.slice;
    std::function<Argb(int, int)> colourAt;
    if (layer.style == Layer::Style::Colours)
        colourAt = [&, shading = shadingOf(*layer.item, channelsOfLayer(layer), false)](int x, int y) {
            PixelValues lanes{};
            std::copy_n(&values[((std::int64_t{y} * slice.width) + x) * slice.lanes], slice.lanes,
                        lanes.begin());
            return shading(lanes);
        };
    else
        colourAt =
            std::bind_front(&Raster::at, layerRaster(layer, values, slice.width, slice.height, pixelRatio));
    const Int3 corner = pixels.begin.as<int>();
    target.fill(pixels, [&](int x, int y) {
        return blended(target.raster.at(corner.x + x, corner.y + y), colourAt(x, y), layer);
    });
}

Argb overBackground(const Rgba& front, const Rgba& behind) {
    const Rgba sum = front + (behind * (1 - front.alpha));
    // Light that is added to a clear background covers as much as it shines.
    const float cover = std::clamp(std::max({sum.alpha, sum.red, sum.green, sum.blue}), 1e-6F, 1.0F);
    const auto byteFor = [](float light) { return roundedLevel(255 * std::min(light, 1.0F)); };
    return argbOf(byteFor(sum.red / cover), byteFor(sum.green / cover), byteFor(sum.blue / cover),
                  byteFor(cover));
}

}  // namespace

std::vector<float> RasterTarget::valuesOf(const Patch& patch) const {
    return texelscope::valuesOf(patch, *context, task);
}

void RasterTarget::fill(const Region& pixels, const std::function<Argb(int, int)>& colourAt) const {
    const Int3 corner = pixels.begin.as<int>();
    const Int3 size = pixels.size().as<int>();
    tbb::parallel_for(0, size.y, [&](int y) {
        for (int x = 0; x < size.x; ++x)
            if (const Argb colour = colourAt(x, y); colour != 0)
                raster.at(corner.x + x, corner.y + y) = colour;
    });
}

Shading baseShadingOf(const Item& item, const SliceRequest& request, bool ofReference) {
    Shading shading = shadingOf(item, request, ofReference);
    const Layer look{.opacity = item.view.shownOpacity()};
    if (look.opacity == 1) return shading;
    return [=](const PixelValues& values) -> Argb {
        const Argb colour = shading(values);
        return colour == 0 ? 0 : blended(opaqueBlack, colour, look);
    };
}

void drawSlices(const RasterTarget& target, const Scene& scene, const SliceRequest& request,
                double pixelRatio) {
    for (std::size_t index = 0; const SliceGrid& grid : request.grids) {
        const std::optional<Item> alone = scene.base.withOwnToneOf(grid.channel);
        const Item& item = alone ? *alone : scene.base;
        const Shading shading = baseShadingOf(item, request, grid.ofReference);
        const Index3 size = grid.pixels.size();
        const std::int64_t rows = std::max((1 << 22) / (size.x * grid.planes.count), std::int64_t{8});
        target.task.forEach(splitAlong(Region::whole(size), 1, rows), [&](const Region& slab) {
            drawSlab(target, shading, hasZeroLines(item, request, grid.ofReference), request, index, slab);
        });
        for (std::size_t layer = 0; const auto& [id, canvas] : request.layers)
            drawLayer(target, scene.layers.at(layer++), canvas.patches.at(index), grid.pixels, pixelRatio);
        ++index;
    }
}

void drawRays(const RasterTarget& target, const VolumePicture& picture, Argb background) {
    const Float3 light =
        Int3{redOf(background), greenOf(background), blueOf(background)}.as<float>() / 255.0F;
    const Rgba behind = Rgba{light.x, light.y, light.z, 1} * (static_cast<float>(alphaOf(background)) / 255);
    castRows(*target.context, picture, target.task, [&](const Region& rows, std::span<const float> lanes) {
        target.fill(rows, [&, width = rows.size().x](int x, int y) {
            const std::span<const float> own = lanes.subspan(4 * ((y * width) + x), 4);
            return overBackground({own[0], own[1], own[2], own[3]}, behind);
        });
    });
}

Raster rasterInIndexOrder(Item item, int axis, bool castsRays, DeviceContext& context, const Task& task) {
    const SlabPlanes planes = slabPlanesOf(item, axis);
    const Scene scene(item);
    const Item placed = item;
    Dataset plain = *item.dataset;
    plain.geometry = {.spacing = plain.geometry.spacing};
    plain.coordinates = {};
    item.grid = {};
    item.dataset = std::make_shared<const Dataset>(std::move(plain));
    const SliceGrid grid = gridOfTexels(item, axis, planes);
    const Int3 size = grid.pixels.size().as<int>();
    const RasterTarget target{&context, task, {size.x, size.y, castsRays ? opaqueBlack : 0}};
    if (castsRays)
        drawRays(target, pictureThrough(item, grid, placed), opaqueBlack);
    else
        drawSlices(target, scene, {scene, axis, {grid}}, 1);
    return target.raster;
}

Raster fittedRaster(const Item& item, int pane, int width, int height, DeviceContext& context,
                    const Task& task) {
    const RasterTarget target{&context, task, {width, height, opaqueBlack}};
    if (pane == volumePane) {
        drawRays(target, VolumeCamera(item, width, height).picture(), opaqueBlack);
    } else {
        const Scene scene(item);
        drawSlices(target, scene, {scene, pane, {SliceGrid::fitted(item, pane, width, height)}}, 1);
    }
    return target.raster;
}

}  // namespace texelscope
