#include "core/scene/volumes/VolumeScene.h"

#include "core/scene/looks/RayLook.h"
#include "core/scene/slices/Planes.h"

namespace texelscope {
namespace {

/// The factor for the opacity of a volume in which other layers are to be seen.
constexpr float seeThroughFading = 0.4F;
constexpr int mostShadowRays = 48;

RayPlane planeFor(const Cut& inEye) {
    const Real3 normal = normalised(inEye.normal());
    return {normal.as<float>(), static_cast<float>(normal.dot(inEye.point))};
}

Rays raysOf(const Item& item, const RayCamera& camera) {
    const Rendering& rendering = item.view.rendering;
    Rays rays{.width = camera.width,
              .height = camera.height,
              .pixelToEye = camera.pixelToEye.as<float>(),
              .convergence = static_cast<float>(camera.convergence),
              .crops = rendering.cropHigh - rendering.cropLow != Real3{1, 1, 1},
              .eyeToCrop = camera.fractionToEye.inverted().as<float>(),
              .mode = rendering.mode,
              .shadowRays = rendering.hasShadows ? mostShadowRays : 0};
    // A side of the crop box that has not been moved lets other layers reach beyond the item.
    constexpr double far = 1e6;
    for (int axis = 0; axis < 3; ++axis) {
        rays.cropLow[axis] = static_cast<float>(rendering.cropLow[axis] > 0 ? rendering.cropLow[axis] : -far);
        rays.cropHigh[axis] =
            static_cast<float>(rendering.cropHigh[axis] < 1 ? rendering.cropHigh[axis] : far);
    }
    if (const std::optional<Cut> cut = clippingPlaneOf(item)) {
        rays.clips = true;
        rays.clip = planeFor(cut->through(camera.fractionToEye));
    }
    const Transform evenToEye =
        camera.fractionToEye * Transform::scaling(item.size().as<double>()).inverted();
    for (int axis = 0; axis < 3 && rendering.hasPlanes(); ++axis)
        rays.planes.at(rays.planeCount++) = planeFor(planeOf(item, axis).through(evenToEye));
    return rays;
}

RayGrid gridOf(const VolumeLayer& layer, const Dataset& frame, const RayCamera& camera) {
    const Transform toLayer =
        layer.dataset.get() == &frame ? Transform() : fractionsBetween(frame, *layer.dataset);
    const Transform eyeToFraction = toLayer * camera.fractionToEye.inverted();
    // Rays step by half a texel, so an uneven axis is measured in its narrowest texels, up to a limit.
    constexpr double mostCrowding = 16;
    Real3 finer = layer.grid.crowding();
    for (int axis = 0; axis < 3; ++axis) finer[axis] = std::min(finer[axis], mostCrowding);
    const Index3 size = layer.image.shape().size;
    const Real3 texels = size.as<double>() * finer;
    RayGrid grid{(Transform::scaling(texels) * eyeToFraction).as<float>(), texels.as<float>(),
                 layer.grid.axesAt(size), finer != layer.grid.crowding()};
    grid.uneven.evenScale = grid.uneven.evenScale * finer.as<float>();
    return grid;
}

/// Adds a layer's channels, as far as there is room. `fading` leaves a volume's planes and projections as
/// they are.
void addLayer(VolumePicture& picture, const VolumeLayer& layer, const RayGrid& grid, float fading,
              bool isClipped) {
    for (RayLayer& channel : rayLayersOf(layer, picture.scene.rays)) {
        if (std::ssize(picture.images) == Rays::mostLayers) return;
        channel.opacity *= fading;
        channel.isClipped = isClipped;
        picture.scene.layers.push_back(channel);
        picture.scene.grids.push_back(grid);
        picture.images.push_back(layer.image);
        picture.grids.push_back(layer.grid);
    }
}

bool isVolumeLayer(const VolumeLayer& layer) {
    return layer.content == VolumeLayer::Content::Values;
}

/// Whether a volume would hide objects, or a layer that lies over it.
bool hidesOthers(const VolumeLayer& volume, const std::vector<VolumeLayer>& layers) {
    return !volume.addsLight && (&volume != &layers.back() || !std::ranges::all_of(layers, isVolumeLayer));
}

}  // namespace

VolumePicture pictureOf(const Item& item, const Dataset& frame, std::vector<VolumeLayer> layers,
                        const RayCamera& camera) {
    const ViewState& view = item.view;
    const Rays rays = raysOf(item, camera);
    VolumePicture picture{.scene = {rays},
                          .subresource = view.subresource,
                          .hasPaths =
                              item.field && (view.field.showsStreamlines || view.field.showsParticles),
                          .hasMeasurements = !item.work.measurements.empty()};
    const auto add = [&](const VolumeLayer& layer, float fading, bool isClipped) {
        addLayer(picture, layer, gridOf(layer, frame, camera), fading, isClipped);
    };
    std::erase_if(layers, [](const VolumeLayer& layer) { return layer.opacity <= 0; });
    const bool hasVolumes = std::ranges::any_of(layers, isVolumeLayer);
    for (const VolumeLayer& layer : layers)
        if (isVolumeLayer(layer))
            add(layer, view.rendering.seesThrough && hidesOthers(layer, layers) ? seeThroughFading : 1, true);
    // Planes need a volume to show, and a back end needs a layer. No ray gathers this one.
    if (layers.empty() || (!hasVolumes && rays.planeCount > 0)) {
        VolumeLayer unseen = layers.empty() ? ownLayerOf(item) : layers.front();
        unseen.content = VolumeLayer::Content::Values;
        unseen.opacity = layers.empty() ? 0 : 1;
        add(unseen, 0, true);
    }
    // Without a volume to cut open, the clipping plane is for the objects.
    for (const VolumeLayer& layer : layers)
        if (!isVolumeLayer(layer)) add(layer, 1, !view.rendering.clipSparesLabels || !hasVolumes);
    return picture;
}

std::optional<Cut> clippingPlaneOf(const Item& item) {
    const Rendering& rendering = item.view.rendering;
    if (!rendering.clipNormal) return std::nullopt;
    const Transform scene = sceneOf(*item.dataset);
    const Real3 normal = normalised(*rendering.clipNormal);
    const Real3 reaches = scene.gradientBefore(normal);
    const double thickness = std::abs(reaches.x) + std::abs(reaches.y) + std::abs(reaches.z);
    const Real3 across = normalised(normal.cross(std::abs(normal.x) < 0.5 ? Real3{1, 0, 0} : Real3{0, 1, 0}));
    return Cut{scene({0.5, 0.5, 0.5}) + (normal * (thickness * (rendering.clipDepth - 0.5))), across,
               normal.cross(across)}
        .through(scene.inverted());
}

}  // namespace texelscope
