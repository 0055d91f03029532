#include "core/engine/render/VolumePicture.h"

#include "core/engine/DeviceContext.h"
#include "core/kernels/drawing/Macrocells.h"

namespace texelscope {
namespace {

std::vector<ImageRequest> distinctImagesOf(const VolumePicture& picture) {
    std::vector<ImageRequest> images;
    for (const ImageRequest& image : picture.images)
        if (std::ranges::find(images, image) == images.end()) images.push_back(image);
    return images;
}

bool fitsWhole(DeviceContext& context, const VolumePicture& picture) {
    return context.budget().fitInTurn(distinctImagesOf(picture));
}

void useProxy(VolumePicture& picture, const ImageRequest& image, const ProxyImage& proxy) {
    const Float3 scale = proxy.scale.as<float>();
    for (std::size_t index = 0; index < picture.images.size(); ++index) {
        if (picture.images[index] != image) continue;
        picture.images[index] = proxy.approximation;
        RayGrid& grid = picture.scene.grids[index];
        grid.eyeToTexel = Affine<float>::scaling(scale) * grid.eyeToTexel;
        grid.size = grid.size * scale;
        grid.uneven.scale(scale);
    }
}

}  // namespace

VolumePicture VolumePicture::resized(int width, int height) const {
    VolumePicture picture = *this;
    Rays& rays = picture.scene.rays;
    const Float3 pixel = Int3{rays.width, rays.height, 1}.as<float>() / Int3{width, height, 1}.as<float>();
    rays.pixelToEye = rays.pixelToEye * Affine<float>::scaling(pixel);
    rays.width = width;
    rays.height = height;
    return picture;
}

VolumePicture VolumePicture::giving(RayOutput output) const {
    VolumePicture picture = *this;
    picture.scene.rays.output = output;
    picture.scene.rays.shadowRays = 0;
    return picture;
}

ReadyPicture::ReadyPicture(const VolumePicture& picture, Backend& backend, Residency& residency,
                           const Task& task)
    : rayJob{&picture.scene} {
    const RayScene& scene = picture.scene;
    residents.reserve(scene.layers.size());
    rayJob.inputs.reserve(scene.layers.size());
    double samplesOfRay = 0;
    for (std::size_t index = 0; index < scene.layers.size(); ++index) {
        const RayLayer& layer = scene.layers[index];
        const auto& [image, rescale] =
            residents.emplace_back(residency.whole(picture.images.at(index), task));
        rayJob.inputs.push_back(
            {residents.back().operand(), &image->macrocells(layer.channel, rescale, task),
             layer.kind == RayLayer::Kind::Volume ? nullptr : &image->edges(layer.channel, rescale, task)});
        samplesOfRay += lengthOf(scene.grids[index].size.as<double>()) / rayStep;
    }
    // A ray to the lamp crosses about half of the scene, and those to the surroundings are short.
    const Rays& rays = scene.rays;
    const double samplesOfRow = samplesOfRay * rays.width * (1 + (rays.shadowRays / 2.0));
    constexpr double tileRows = 8;
    const double tiles =
        std::ceil(static_cast<double>(backend.drawing().slabSamples()) / samplesOfRow / tileRows);
    slabs = splitAlong(Region::whole({rays.width, rays.height, 1}), 1, std::llround(tiles * tileRows));
}

void requireFullResolution(DeviceContext& context, const VolumePicture& picture) {
    if (!fitsWhole(context, picture))
        throw BeyondBudget(
            "The volume is beyond the memory budget, and a 3D view needs all of it. Crop or bin it.");
}

DrawablePicture::DrawablePicture(VolumePicture wanted, DeviceContext& context, const Task& task,
                                 double milliseconds)
    : picture(std::move(wanted)) {
    // The images that are too large by themselves are reduced first, and then the largest of the others.
    std::vector<ImageRequest> images = distinctImagesOf(picture);
    while (!images.empty() && !fitsWhole(context, picture)) {
        const auto largest = std::ranges::max_element(images, {}, [&](const ImageRequest& image) {
            return std::pair(!context.budget().fits(image), image.shape().bytes());
        });
        const ProxyImage proxy = context.proxies().of(context, *largest, task, milliseconds);
        useProxy(picture, *largest, proxy);
        // A remote image that is small enough has arrived whole.
        const bool isWhole = proxy.approximation.shape().size == largest->shape().size && proxy.fraction == 1;
        images.erase(largest);
        if (isWhole) continue;
        if (!reduction) reduction = {proxy.approximation.shape().size};
        reduction->fraction = std::min(reduction->fraction, proxy.fraction);
    }
}

void castRows(DeviceContext& context, const VolumePicture& picture, const Task& task, const RowTaker& take) {
    Backend& backend = context.backend();
    const DrawablePicture drawable(picture, context, task, untilDone);
    const ReadyPicture ready(drawable.picture, backend, context.residency(), task);
    task.forEach(ready.slabs,
                 [&](const Region& slab) { take(slab, backend.drawing().cast(ready.rayJob, slab)); });
}

std::vector<Rgba> pixelsOf(DeviceContext& context, const VolumePicture& picture, const Task& task) {
    std::vector<Rgba> pixels;
    pixels.reserve(static_cast<std::size_t>(picture.scene.rays.width) * picture.scene.rays.height);
    castRows(context, picture, task, [&](const Region&, std::span<const float> drawn) {
        for (std::size_t first = 0; first < drawn.size(); first += 4)
            pixels.push_back({drawn[first], drawn[first + 1], drawn[first + 2], drawn[first + 3]});
    });
    return pixels;
}

const Rgba& DepthMap::at(double across, double down) const {
    const auto indexOf = [](double fraction, int length) {
        return static_cast<std::size_t>(std::fmin(std::fmax(fraction * length, 0), length - 1));
    };
    return pixels.at((indexOf(down, height) * width) + indexOf(across, width));
}

DepthMap depthsOf(DeviceContext& context, const VolumePicture& picture, int longestSide, const Task& task) {
    const Rays& rays = picture.scene.rays;
    const int shrinking = divideRoundingUp(std::max(rays.width, rays.height), longestSide);
    const int width = divideRoundingUp(rays.width, shrinking);
    const int height = divideRoundingUp(rays.height, shrinking);
    return {width, height, pixelsOf(context, picture.resized(width, height).giving(RayOutput::Depths), task)};
}

std::optional<Real3> hitAt(DeviceContext& context, const VolumePicture& picture, double x, double y,
                           const Task& task) {
    DrawablePicture drawable(picture.giving(RayOutput::Hits), context, task, 0);
    Rays& rays = drawable.picture.scene.rays;
    rays.pixelToEye = rays.pixelToEye * Transform::shift({x - 0.5, y - 0.5, 0}).as<float>();
    rays.width = rays.height = 1;
    const Rgba hit = pixelsOf(context, drawable.picture, task).front();
    return hit.alpha > 0 ? std::optional(Real3{hit.red, hit.green, hit.blue}) : std::nullopt;
}

}  // namespace texelscope
