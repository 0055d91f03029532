#include "core/engine/render/VolumePicture.h"

#include "core/engine/streaming/BrickIterator.h"

namespace texelscope {

ReadyPicture::ReadyPicture(const VolumePicture& picture, const Backend& backend, Residency& residency,
                           const Task& task)
    : resident(residency.whole(picture.image, task)), casting{resident.operand(), &picture.scene} {
    for (const RayLayer& layer : picture.scene.layers)
        casting.bricks.push_back(&resident.image->bricks(layer.channel, resident.rescale, task));
    const Rays& rays = picture.scene.rays;
    const double samplesOfRow = lengthOf((rays.high - rays.low).as<double>()) / rayStep * rays.width *
                                static_cast<double>(casting.bricks.size());
    constexpr double tileRows = 8;
    const double tiles = std::ceil(static_cast<double>(backend.slabSamples()) / samplesOfRow / tileRows);
    bands = splitAlong(Region::whole({rays.width, rays.height, 1}), 1, std::llround(tiles * tileRows));
}

DrawablePicture::DrawablePicture(VolumePicture wanted, Pipeline& pipeline, const Task& task,
                                 double milliseconds)
    : picture(std::move(wanted)) {
    if (pipeline.room().fits(picture.image)) return;
    const StandIn standIn = pipeline.standIns().of(pipeline, picture.image, task, milliseconds);
    picture.image = standIn.image;
    scale = standIn.scale;
    reduction = {standIn.image.shape().size, standIn.share};
    Rays& rays = picture.scene.rays;
    rays.eyeToTexel = Transform::scaling(scale).as<float>() * rays.eyeToTexel;
    rays.low = rays.low * scale.as<float>();
    rays.high = rays.high * scale.as<float>();
    rays.uneven.scale(scale.as<float>());
    for (Plane& plane : rays.planes) plane.normal = plane.normal / scale.as<float>();
}

std::vector<Rgba> pixelsOf(Pipeline& pipeline, const VolumePicture& picture, const Task& task) {
    Backend& backend = pipeline.backend();
    const DrawablePicture drawable(picture, pipeline, task, untilDone);
    const ReadyPicture ready(drawable.picture, backend, pipeline.residency(), task);
    std::vector<Rgba> pixels;
    task.forEach(ready.bands, [&](const Region& band) {
        const std::span<const float> drawn = backend.cast(ready.casting, band);
        for (std::size_t first = 0; first < drawn.size(); first += 4)
            pixels.push_back({drawn[first], drawn[first + 1], drawn[first + 2], drawn[first + 3]});
    });
    return pixels;
}

std::optional<Real3> hitAt(Pipeline& pipeline, VolumePicture picture, double x, double y, const Task& task) {
    Rays& rays = picture.scene.rays;
    rays.pixelToEye = rays.pixelToEye * Transform::shift({x - 0.5, y - 0.5, 0}).as<float>();
    rays.width = rays.height = 1;
    rays.findsHits = true;
    const DrawablePicture drawable(picture, pipeline, task, 0);
    const Rgba hit = pixelsOf(pipeline, drawable.picture, task).front();

    return hit.alpha > 0 ? std::optional(Real3{hit.red, hit.green, hit.blue} / drawable.scale) : std::nullopt;
}

}  // namespace texelscope
