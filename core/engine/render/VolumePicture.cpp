#include "core/engine/render/VolumePicture.h"

#include "core/engine/streaming/BrickIterator.h"

namespace texelscope {

ReadyPicture::ReadyPicture(const VolumePicture& picture, Backend& backend, Residency& residency,
                           const Task& task)
    : resident(residency.whole(picture.image, task)), rayJob{resident.operand(), &picture.scene} {
    for (const RayLayer& layer : picture.scene.layers)
        rayJob.macrocells.push_back(&resident.image->macrocells(layer.channel, resident.rescale, task));
    const Rays& rays = picture.scene.rays;
    const double samplesOfRow = lengthOf((rays.high - rays.low).as<double>()) / rayStep * rays.width *
                                static_cast<double>(rayJob.macrocells.size());
    constexpr double tileRows = 8;
    const double tiles =
        std::ceil(static_cast<double>(backend.drawing().slabSamples()) / samplesOfRow / tileRows);
    slabs = splitAlong(Region::whole({rays.width, rays.height, 1}), 1, std::llround(tiles * tileRows));
}

DrawablePicture::DrawablePicture(VolumePicture wanted, DeviceContext& context, const Task& task,
                                 double milliseconds)
    : picture(std::move(wanted)) {
    const std::optional<ProxyImage> proxy = context.provider().preview(picture.image, task, milliseconds);
    if (!proxy) return;
    picture.image = proxy->approximation;
    scale = proxy->scale;
    reduction = {picture.image.shape().size, proxy->fraction};
    Rays& rays = picture.scene.rays;
    rays.eyeToTexel = Transform::scaling(scale).as<float>() * rays.eyeToTexel;
    rays.low = rays.low * scale.as<float>();
    rays.high = rays.high * scale.as<float>();
    rays.uneven.scale(scale.as<float>());
    for (Plane& plane : rays.planes) plane.normal = plane.normal / scale.as<float>();
}

std::vector<Rgba> pixelsOf(DeviceContext& context, const VolumePicture& picture, const Task& task) {
    Backend& backend = context.backend();
    const DrawablePicture drawable(picture, context, task, untilDone);
    const ReadyPicture ready(drawable.picture, backend, context.residency(), task);
    std::vector<Rgba> pixels;
    task.forEach(ready.slabs, [&](const Region& slab) {
        const std::span<const float> drawn = backend.drawing().cast(ready.rayJob, slab);
        for (std::size_t first = 0; first < drawn.size(); first += 4)
            pixels.push_back({drawn[first], drawn[first + 1], drawn[first + 2], drawn[first + 3]});
    });
    return pixels;
}

std::optional<Real3> hitAt(DeviceContext& context, VolumePicture picture, double x, double y,
                           const Task& task) {
    Rays& rays = picture.scene.rays;
    rays.pixelToEye = rays.pixelToEye * Transform::shift({x - 0.5, y - 0.5, 0}).as<float>();
    rays.width = rays.height = 1;
    rays.findsHits = true;
    const DrawablePicture drawable(picture, context, task, 0);
    const Rgba hit = pixelsOf(context, drawable.picture, task).front();

    return hit.alpha > 0 ? std::optional(Real3{hit.red, hit.green, hit.blue} / drawable.scale) : std::nullopt;
}

}  // namespace texelscope
